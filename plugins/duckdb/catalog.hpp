// What DuckDB's catalog says of a table.
#pragma once

#include "duckdb/connection.hpp"
#include "tables/server_names.hpp"

namespace weir::duck {

/// Parses the option `table`. A name with no schema is in `main`.
tables::TableName parse_table_name(std::string_view option);
/// As the option spells it, and as messages call it.
std::string option_of(tables::TableName name);
/// With the database's name in front, since that may be a schema's too.
std::string full_sql(Connection& connection, const tables::TableName& name);

struct Relation {
  tables::TableName name;
  bool is_view = false;
};

/// All the tables and views, by schema and name.
std::vector<Relation> list_relations(Connection& connection);
/// Names match in any letter case.
std::optional<Relation> find_relation(Connection& connection, const tables::TableName& name);

/// The name of some view that reads the table.
std::optional<std::string> view_of_table(Connection& connection, const tables::TableName& table);

struct CatalogColumn {
  std::string name;
  ColumnType type;
  std::string declaration;
  std::string default_sql;  // Empty for none.
  bool is_not_null = false;
  bool is_generated = false;
};

struct CatalogIndex {
  std::string name;
  TextList terms;    // As SQL.
  TextList columns;  // Empty if any term is an expression.
  bool is_unique = true;
  bool is_constraint = true;
  bool is_primary = false;
};

struct CatalogKey {
  std::string name;
  tables::TableName child;
  tables::TableName parent;
  TextList columns;
  TextList parent_columns;
};

struct TableInfo {
  static TableInfo read(Connection& connection, const Relation& relation);

  Relation relation;
  std::string sql;
  std::vector<CatalogColumn> columns;
  std::vector<CatalogIndex> indexes;
  TextList checks;  // Their conditions.
  std::vector<CatalogKey> own_keys;
  std::vector<CatalogKey> keys_to_it;
};

}  // namespace weir::duck
