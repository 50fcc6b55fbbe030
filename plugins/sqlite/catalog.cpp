#include "sqlite/catalog.hpp"

#include <fmt/core.h>

#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::sqlite {
namespace {

/// The text in lower case with no white space. No pragma shows a CHECK or an ON CONFLICT, so they are looked
/// for in this. A name or a comment that passes for one only costs some speed.
std::string squeezed(std::string_view sql) {
  std::string text = tables::fold_case(sql);
  std::erase_if(text, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
  return text;
}

void read_columns(Connection& connection, TableInfo& table) {
  constexpr int ordinary = 0;
  constexpr int hidden = 1;
  // Every primary key has an index, but for the one that is the rowid.
  Statement columns = connection.prepare(
      "SELECT name, type, hidden, \"notnull\", dflt_value IS NOT NULL, "
      "pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1, 'main') WHERE origin = 'pk') "
      "FROM pragma_table_xinfo(?1, 'main')",
      {table.name});
  while (columns.step()) {
    if (columns.integer(2) == ordinary) {
      table.columns.push_back(columns.text(0));
      table.declared.push_back(columns.text(1));
      table.traits.push_back({columns.integer(3) != 0, columns.integer(4) != 0, columns.integer(5) != 0});
    } else if (columns.integer(2) != hidden) {
      table.generated.push_back(columns.text(0));
    }
  }
}

}  // namespace

std::optional<TableInfo> TableInfo::find(Connection& connection, const std::string& name) {
  Statement found = connection.prepare(
      "SELECT m.name, l.type, l.strict, m.sql, l.wr FROM main.sqlite_master m, pragma_table_list(m.name) l "
      "WHERE m.type IN ('table', 'view') AND m.name = ? COLLATE NOCASE AND l.schema = 'main'",
      {name});
  if (!found.step()) return std::nullopt;
  TableInfo table;
  table.name = found.text(0);
  table.is_view = found.text(1) == "view";
  table.is_virtual = found.text(1) == "virtual";
  table.is_strict = found.integer(2) != 0;
  table.has_rowid = found.text(1) == "table" && found.integer(4) == 0;
  read_columns(connection, table);

  const auto any = [&](const std::string& rows) {
    return connection.integer("SELECT 1 FROM " + rows, {table.name}) != 0;
  };
  const std::string definition = squeezed(found.text(3));
  const auto says = [&](const char* words) { return definition.find(words) != std::string::npos; };
  table.has_index = says("primarykey") || any("pragma_index_list(?, 'main')");
  table.has_triggers =
      any("(SELECT type, tbl_name FROM main.sqlite_master "
          "UNION ALL SELECT type, tbl_name FROM temp.sqlite_master) "
          "WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE");
  table.has_conflict_clause = says("onconflict");
  const bool has_row_rules = table.has_triggers || !table.generated.empty() || says("check(");
  const bool has_foreign_key = any("pragma_foreign_key_list(?, 'main')");
  const bool has_computed_index =
      any("pragma_index_list(?, 'main') l, pragma_index_info(l.name, 'main') i WHERE l.partial OR i.name IS "
          "NULL");
  table.is_plain = found.text(1) == "table" && !has_row_rules && !has_foreign_key && !has_computed_index;
  return table;
}

std::string TableInfo::sql() const { return is_temporary ? "temp." + tables::sql_name(name) : in_main(name); }

std::string in_main(std::string_view table) { return "main." + tables::sql_name(table); }

TableNames::TableNames(Connection& connection) {
  Statement found = connection.prepare(
      "SELECT name, type = 'view' FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' "
      "AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_weir_*' ORDER BY name");
  while (found.step()) {
    with_views.push_back(found.text(0));
    if (found.integer(1) == 0) tables.push_back(found.text(0));
  }
}

}  // namespace weir::sqlite
