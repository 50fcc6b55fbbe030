#include "duckdb/snapshot.hpp"

#include <map>
#include "duckdb/catalog.hpp"
#include "tables/default_value.hpp"
#include "tables/names.hpp"
#include "text/number_text.hpp"

namespace weir::duck {
namespace {

std::string output_name(const tables::TableName& name) {
  return name.schema == "main" ? name.name : name.schema + "." + name.name;
}

/// Nothing for an expression.
std::optional<std::string> constant_default(const CatalogColumn& column) {
  std::string_view sql = column.default_sql;
  if (tables::is_sql_number(sql)) return std::string(sql);
  if (sql == "CAST('t' AS BOOLEAN)") return "true";
  if (sql == "CAST('f' AS BOOLEAN)") return "false";
  const Type& type = column.type.natural;
  if (type.kind() == Kind::Binary || type.is_nested()) return std::nullopt;
  auto text = tables::take_string(sql);
  return sql.empty() ? text : std::nullopt;
}

ColumnFacts facts_of(const CatalogColumn& column, const std::string& table, tables::LeftBehind& left) {
  ColumnFacts known{
      .name = column.name, .is_not_null = column.is_not_null, .declaration = column.declaration};
  if (column.is_generated) {
    left.add("the expressions of generated columns", column.name, table);
  } else if (!column.default_sql.empty() && column.default_sql != "NULL") {
    known.default_value = constant_default(column);
    if (!known.default_value) left.add("defaults", column.name, table);
  }
  return known;
}

}  // namespace

std::vector<tables::FoundTable> DuckSnapshot::find_tables() {
  std::map<std::pair<std::string, std::string>, std::uint64_t> sizes;
  for (const TextList& row : reading_->connection.rows(
           "SELECT schema_name, table_name, estimated_size * column_count * 8 FROM duckdb_tables() "
           "WHERE database_name = current_database()")) {
    sizes[{row[0], row[1]}] = static_cast<std::uint64_t>(parse_int(row[2]).value_or(0));
  }

  std::vector<tables::FoundTable> found;
  for (const auto& [name, is_view] : list_relations(reading_->connection)) {
    if (tables::is_own_table(name.name)) continue;
    ListedTable listed{.name = output_name(name), .option = option_of(name), .is_view = is_view};
    listed.bytes = sizes[{name.schema, name.name}];
    if (name.schema != "main") listed.schema = name.schema;
    found.push_back({std::move(listed), is_view ? "views" : ""});
  }
  return found;
}

tables::TableStudy DuckSnapshot::study(const ListedTable& table, tables::LeftBehind& left) {
  Connection& connection = reading_->connection;
  const TableInfo info = TableInfo::read(connection, {parse_table_name(table.option), table.is_view});
  tables::TableStudy found;
  TableFacts& facts = found.facts;
  facts.product = "DuckDB";
  for (const CatalogColumn& column : info.columns) {
    found.columns.push_back(column.name);
    facts.columns.push_back(facts_of(column, table.name, left));
  }
  for (const CatalogIndex& index : info.indexes) {
    if (index.is_primary) {
      facts.primary_key = index.columns;
    } else if (index.columns.empty()) {
      left.add("indexes", index.name, table.name);
    } else {
      facts.indexes.push_back({.name = index.name,
                               .is_unique = index.is_unique,
                               .columns = index.columns,
                               .is_constraint = index.is_constraint});
    }
  }
  for (const CatalogKey& key : info.own_keys) {
    const Relation parent = find_relation(connection, key.parent).value_or(Relation{key.parent});
    facts.references.push_back(
        {.columns = key.columns, .parent = output_name(parent.name), .parent_columns = key.parent_columns});
  }
  for (const std::string& check : info.checks) left.add("checks", check, table.name);
  return found;
}

}  // namespace weir::duck
