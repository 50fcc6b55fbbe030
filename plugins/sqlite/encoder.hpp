// Chunks turned into the records that a table will hold. SQLite changes a value to suit its column without a
// word, so each is given to it in the form that it will keep, or else the row is bad.
#pragma once

#include <map>
#include <weir/column.hpp>

#include "sqlite/declared_type.hpp"

namespace weir::sqlite {

/// What one column of a table accepts.
struct ColumnRule {
  /// The rule for a column declared so.
  static ColumnRule of(std::string_view declared, bool strict);

  std::optional<Type> type;  // What values are converted to first, if anything.
  Affinity affinity = Affinity::None;
  bool is_key = false;

  bool operator==(const ColumnRule&) const = default;
};

struct Encoded {
  Column records;                    // Binary, with a record for each row; that of a bad row is arbitrary.
  std::map<std::size_t, Error> bad;  // By row: the first reason, from the left.
};

/// `rules` has an entry for each column of `schema`. Many threads may call this at once.
Encoded encode_records(const Chunk& chunk, const Schema& schema, std::span<const ColumnRule> rules);

}  // namespace weir::sqlite
