#include "tables/key_maker.hpp"

#include <fmt/core.h>

#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::tables {
namespace {

/// The words come from a plugin, so only these go into SQL.
std::string action_sql(std::string_view event, const std::string& action) {
  for (const char* known : {"CASCADE", "RESTRICT", "SET NULL", "SET DEFAULT"}) {
    if (action == known) return fmt::format(" ON {} {}", event, action);
  }
  return "";
}

}  // namespace

std::string Reference::clause(const std::string& parent_sql) const {
  return fmt::format("FOREIGN KEY ({}) REFERENCES {} ({}){}{}{}", sql_names(key.columns), parent_sql,
                     sql_names(key.parent_columns), action_sql("DELETE", key.on_delete),
                     action_sql("UPDATE", key.on_update),
                     key.is_deferred ? " DEFERRABLE INITIALLY DEFERRED" : "");
}

std::string KeyMaker::literal(Kind kind, const std::string& value) {
  if (kind == Kind::Binary) return "X'" + value + "'";
  if (kind != Kind::Text && kind != Kind::TimestampTz) return value;
  return sql_text(value);
}

void KeyMaker::add_primary_key(const Table& /*table*/, const TextList& /*columns*/) {
  throw bug("this database can't add a primary key to a table");
}

std::string index_columns(const IndexFacts& index) {
  TextList columns;
  for (std::size_t i = 0; i < index.columns.size(); ++i) {
    const bool descends = i < index.is_descending.size() && index.is_descending[i];
    columns.push_back(sql_name(index.columns[i]) + (descends ? " DESC" : ""));
  }
  return joined(columns, ", ");
}

}  // namespace weir::tables
