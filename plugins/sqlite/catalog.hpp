// What a database says of its own tables.
#pragma once

#include <weir/type.hpp>

#include "sqlite/connection.hpp"

namespace weir::sqlite {

/// A table's name as SQL. It is qualified, so that a lender's temporary table can't stand in for it.
std::string in_main(std::string_view table);

struct ColumnTraits {
  bool is_not_null = false;
  bool has_default = false;
  bool is_rowid = false;
};

struct TableInfo {
  /// The table or view of that name in any letter case, if there is one.
  static std::optional<TableInfo> find(Connection& connection, const std::string& name);

  std::string sql() const;

  std::string name;
  TextList columns;
  TextList declared;                 // The type of each of `columns`.
  std::vector<ColumnTraits> traits;  // Likewise.
  TextList generated;                // Columns that can't be written, and are not among `columns`.
  bool is_temporary = false;
  bool is_view = false;
  bool is_virtual = false;
  bool is_strict = false;
  bool has_rowid = false;
  bool has_index = false;
  bool has_triggers = false;
  bool has_conflict_clause = false;
  /// It has no rule but NOT NULL and indexes on plain columns. So nothing but a conflict can stop an insert
  /// at some row, and nothing is left to check when the statement ends.
  bool is_plain = false;
};

/// The user's own tables and views, sorted.
struct TableNames {
  explicit TableNames(Connection& connection);

  TextList tables;
  TextList with_views;
};

}  // namespace weir::sqlite
