// Where databases differ in the statements that change rows.
#pragma once

#include <string>

namespace weir::tables {

/// Patterns for fmt::format(), by default in PostgreSQL's words. The table is `t` in all but an INSERT.
/// `{rows}` is a VALUES or a SELECT there; elsewhere it is a table of new rows, with its alias.
/// `{aliased}` is what Table::looked_up_by() gives.
struct Grammar {
  std::string insert = "INSERT INTO {table} ({columns}) {rows}";
  std::string update = "UPDATE {table} AS t SET {set} WHERE {where}";
  std::string update_from = "UPDATE {aliased} SET {set} FROM {rows} WHERE {where}";
  std::string remove = "DELETE FROM {table} AS t WHERE {where}";
  std::string remove_using = "DELETE FROM {aliased} USING {rows} WHERE {where}";
  std::string assignment = "{column} = {value}";
  /// Two lists of values are equal, where a null equals a null.
  std::string same = "({0}) IS NOT DISTINCT FROM ({1})";
  /// The same, in a form that the database can join many rows by. Empty where `same` is.
  std::string same_to_join = {};
  /// An INSERT that leaves out a column with no default fails even where its query gives no rows.
  bool minds_idle_insert = false;
};

}  // namespace weir::tables
