#include "duckdb/catalog.hpp"

#include <fmt/core.h>

#include "tables/names.hpp"

namespace weir::duck {
namespace {

constexpr const char* main_schema = "main";
constexpr tables::NameLimit no_name_limit{"DuckDB", SIZE_MAX};

constexpr const char* all_relations =
    "SELECT * FROM (SELECT database_name, schema_name, table_name, false FROM duckdb_tables() UNION ALL "
    "               SELECT database_name, schema_name, view_name, true FROM duckdb_views() WHERE NOT "
    "internal) "
    "WHERE database_name = current_database()";
constexpr const char* of_table =
    "database_name = current_database() AND schema_name = $1 AND table_name = $2";

Relation relation_of(const TextList& row) { return {{row[1], row[2]}, row[3] == "true"}; }

class CatalogReader {
 public:
  CatalogReader(Connection& connection, const Relation& relation)
      : connection_(connection),
        names_{relation.name.schema, relation.name.name},
        info_{.relation = relation, .sql = full_sql(connection, relation.name)} {}

  TableInfo read() {
    read_columns();
    read_constraints();
    read_indexes();
    return std::move(info_);
  }

 private:
  void read_columns() {
    const auto described = connection_.describe("SELECT * FROM " + info_.sql);
    const auto listed = connection_.rows(
        fmt::format("SELECT data_type, column_default, is_nullable FROM duckdb_columns() WHERE {} "
                    "ORDER BY column_index",
                    of_table),
        names_);
    if (listed.size() != described.size())
      throw connection_.engine().error("the view's columns have changed");
    for (std::size_t i = 0; i < described.size(); ++i) {
      const TextList& row = listed[i];
      info_.columns.push_back({.name = described[i].name,
                               .type = described[i].type,
                               .declaration = row[0],
                               .default_sql = row[1],
                               .is_not_null = row[2] == "false",
                               .is_generated = !row[1].empty() && is_generated(described[i].name)});
    }
  }

  // The catalog gives a generated column's expression as its default, so DuckDB is asked to write it.
  bool is_generated(const std::string& column) {
    try {
      connection_.describe(
          fmt::format("INSERT INTO {} ({}) VALUES (NULL)", info_.sql, tables::sql_name(column)));
      return false;
    } catch (const Error& error) {
      return error.message.find("generated column") != std::string::npos;
    }
  }

  // A foreign key joins two tables of one schema.
  void read_constraints() {
    const auto rows = connection_.rows(
        "SELECT constraint_type, constraint_name, table_name, referenced_table, expression, "
        "       unnest(range(greatest(len(constraint_column_names), 1))) AS place, "
        "       unnest(constraint_column_names), unnest(referenced_column_names) "
        "FROM duckdb_constraints() WHERE database_name = current_database() AND schema_name = $1 "
        "AND (table_name = $2 OR lower(referenced_table) = lower($2)) ORDER BY table_name, constraint_index, "
        "place",
        names_);
    std::vector<CatalogKey> keys;
    for (const TextList& row : rows) {
      const std::string& kind = row[0];
      const bool is_first = row[5] == "0";
      if (kind == "FOREIGN KEY") {
        if (is_first)
          keys.push_back({.name = row[1], .child = {names_[0], row[2]}, .parent = {names_[0], row[3]}});
        keys.back().columns.push_back(row[6]);
        keys.back().parent_columns.push_back(row[7]);
      } else if (kind == "CHECK" && is_first) {
        info_.checks.push_back(row[4]);
      } else if (kind == "PRIMARY KEY" || kind == "UNIQUE") {
        if (is_first) info_.indexes.push_back({.name = row[1], .is_primary = kind == "PRIMARY KEY"});
        info_.indexes.back().columns.push_back(row[6]);
        info_.indexes.back().terms.push_back(tables::sql_name(row[6]));
      }
    }
    for (const CatalogKey& key : keys) {
      if (key.child.name == names_[1]) info_.own_keys.push_back(key);
      if (equal_ignoring_case(key.parent.name, names_[1])) info_.keys_to_it.push_back(key);
    }
  }

  void read_indexes() {
    const auto rows = connection_.rows(
        fmt::format(
            "SELECT index_name, is_unique, unnest(CAST(expressions AS VARCHAR[])) FROM duckdb_indexes() "
            "WHERE {}",
            of_table),
        names_);
    std::map<std::string, CatalogIndex> by_name;
    for (const TextList& row : rows) {
      const CatalogIndex fresh{.name = row[0], .is_unique = row[1] == "true", .is_constraint = false};
      CatalogIndex& index = by_name.try_emplace(row[0], fresh).first->second;
      index.terms.push_back(row[2]);
      if (const auto column = column_named(row[2])) index.columns.push_back(*column);
    }
    for (auto& [name, index] : by_name) {
      if (index.columns.size() < index.terms.size()) index.columns.clear();
      info_.indexes.push_back(std::move(index));
    }
  }

  /// Nothing where the term is an expression.
  std::optional<std::string> column_named(std::string_view term) const {
    for (const CatalogColumn& column : info_.columns) {
      if (equal_ignoring_case(term, column.name) || equal_ignoring_case(term, tables::sql_name(column.name)))
        return column.name;
    }
    return std::nullopt;
  }

  Connection& connection_;
  TextList names_;  // Of the schema and the table.
  TableInfo info_;
};

}  // namespace

tables::TableName parse_table_name(std::string_view option) {
  tables::TableName name = tables::TableName::parse(option, no_name_limit);
  if (name.schema.empty()) name.schema = main_schema;
  return name;
}

std::string option_of(tables::TableName name) {
  if (name.schema == main_schema) name.schema.clear();
  return name.text();
}

std::string full_sql(Connection& connection, const tables::TableName& name) {
  return tables::sql_name(connection.value("SELECT current_database()")) + "." + name.sql();
}

std::vector<Relation> list_relations(Connection& connection) {
  std::vector<Relation> all;
  for (const TextList& row : connection.rows(std::string(all_relations) + " ORDER BY 2, 3"))
    all.push_back(relation_of(row));
  return all;
}

std::optional<Relation> find_relation(Connection& connection, const tables::TableName& name) {
  const auto rows =
      connection.rows(std::string(all_relations) + " AND lower(table_name) = lower($1)", {name.name});
  for (const TextList& row : rows) {
    // DuckDB folds only the letters of ASCII.
    if (equal_ignoring_case(row[1], name.schema) && equal_ignoring_case(row[2], name.name))
      return relation_of(row);
  }
  return std::nullopt;
}

// The catalog has only a view's text, so DuckDB is asked to parse that.
std::optional<std::string> view_of_table(Connection& connection, const tables::TableName& table) {
  const auto views = connection.rows(
      R"sql(SELECT view_name
            FROM (SELECT *, json_serialize_sql(regexp_extract(sql, '(?s) AS ((SELECT|WITH|\().*)', 1)) AS parsed
                  FROM duckdb_views() WHERE NOT internal) AS v, json_tree(parsed) AS node
            WHERE node.type = 'OBJECT' AND (node.value ->> 'type') = 'BASE_TABLE'
              AND lower(node.value ->> 'table_name') = lower($2)
              AND lower(node.value ->> 'schema_name') IN (lower($1), '') LIMIT 1)sql",
      {table.schema, table.name});
  return views.empty() ? std::nullopt : std::optional(views.front().front());
}

TableInfo TableInfo::read(Connection& connection, const Relation& relation) {
  return CatalogReader(connection, relation).read();
}

}  // namespace weir::duck
