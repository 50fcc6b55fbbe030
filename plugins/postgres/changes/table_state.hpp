// What is remembered of one followed table, as JSON.
#pragma once

#include <weir/options.hpp>
#include <weir/type.hpp>

#include "postgres/changes/messages.hpp"

namespace weir::pg {

struct KnownColumn {
  std::int64_t number = 0;
  std::string name;
  std::int64_t type = 0;
  std::int64_t modifier = -1;
  std::string read_as;      // weir's type.
  bool is_text = false;     // It had values that the type of its kind can't hold.
  bool is_dropped = false;  // It goes on as nulls.
};

struct TableState {
  /// Nothing where it is damaged, of a newer version, or another source's.
  static std::optional<TableState> parse(std::string_view json);
  std::string to_json() const;

  std::string slot;
  std::string publication;
  Lsn position = 0;  // The copy has every transaction that commits before this.
  // As in Shape.
  std::int64_t oid = 0;
  std::string files;
  std::string definitions;
  TextList key;
  std::vector<KnownColumn> columns;
};

}  // namespace weir::pg
