#include "mysql/study.hpp"

#include <fmt/format.h>

#include "mysql/declarations.hpp"
#include "mysql/rows.hpp"
#include "mysql/script.hpp"
#include "tables/default_value.hpp"
#include "tables/key_maker.hpp"
#include "text/number_text.hpp"

namespace weir::my {
namespace {

std::optional<std::string> only_string(const std::string& sql) {
  if (!sql.starts_with('\'') || !sql.ends_with('\'')) return std::nullopt;
  const TextList strings = strings_in("(" + sql + ")");
  return strings.size() == 1 ? std::optional(strings.front()) : std::nullopt;
}

/// The text of `default ('a')`, which is the only default that MySQL allows a long column. Its catalog
/// escapes that SQL once more, as _utf8mb4\'a\', and garbles what is not ASCII.
std::optional<std::string> string_expression(std::string_view spelt) {
  constexpr std::string_view charset = "_utf8mb4";
  const bool is_ascii = std::ranges::all_of(spelt, [](unsigned char byte) { return byte < 0x80; });
  if (!is_ascii || !spelt.starts_with(charset)) return std::nullopt;
  spelt.remove_prefix(charset.size());
  const auto sql = only_string(fmt::format("'{}'", spelt));
  return sql ? only_string(*sql) : std::nullopt;
}

/// MariaDB's catalog has a default as SQL. MySQL's has the value itself, unless it is an expression.
std::optional<std::string> spelt_constant(const CatalogColumn& column, const Server& server) {
  const std::string& spelt = column.default_value.value();
  if (server.is_mariadb) return tables::is_sql_number(spelt) ? spelt : only_string(spelt);
  if (!column.has_default_expression) return spelt;
  // As an expression, a time is read in the zone of whoever inserts.
  return column.type.family == Family::Timestamp ? std::nullopt : string_expression(spelt);
}

/// Nothing for an expression, and where the catalog may have changed the value: it spells a character past
/// U+FFFF, and a byte that is no character, as a question mark.
std::optional<std::string> constant_default(const CatalogColumn& column, const Server& server) {
  const Family family = column.type.family;
  if (family == Family::Bit) {
    const std::string_view spelt = column.default_value.value();
    if (!spelt.starts_with("b'")) return std::nullopt;
    constexpr int base = 2;
    return std::to_string(std::stoull(std::string(spelt.substr(2)), nullptr, base));
  }
  auto value = spelt_constant(column, server);
  if (!value || column.type.is_binary() || value->find('?') != std::string::npos) return std::nullopt;
  const bool is_dated = family >= Family::Date && family <= Family::Timestamp;
  if (is_dated && is_zero_date(*value)) return std::nullopt;
  if (column.type.natural().kind() == Kind::TimestampTz) *value += 'Z';
  return value;
}

/// Empty where weir's own for the column's type is the same.
std::string declaration_of(const CatalogColumn& column, const Server& server) {
  if (column.type.is_utc) return "";
  const bool has_own_collation = column.type.is_text() && column.collation != exact_collation(server);
  if (!has_own_collation) return column.type.name;
  return fmt::format("{}{}{}", column.type.name, tables::collate_words, column.collation);
}

class Student {
 public:
  Student(Connection& connection, const TableName& table, tables::LeftBehind& left)
      : connection_(connection), catalog_(connection), table_(table), left_(left) {}

  tables::TableStudy study() {
    found_.facts.product = "MySQL";
    for (const CatalogColumn& column : catalog_.columns(table_)) read_column(column);
    for (const CatalogIndex& index : catalog_.indexes(table_)) read_index(index);
    read_keys();
    for (const auto& trigger : catalog_.triggers(table_)) leave("triggers", trigger);
    for (const auto& check : catalog_.checks(table_)) leave("checks", check);
    return std::move(found_);
  }

 private:
  void leave(const char* kind, const std::string& name) { left_.add(kind, name, table_.name); }

  void read_column(const CatalogColumn& column) {
    const Server& server = connection_.server();
    ColumnFacts known{.name = column.name,
                      .is_not_null = !column.is_nullable,
                      .declaration = declaration_of(column, server)};
    if (column.is_generated) {
      leave("the expressions of generated columns", column.name);
    } else if (column.counts_up) {
      known.identity = Identity{.next = next_number()};
    } else if (column.default_value) {
      known.default_value = constant_default(column, server);
      if (!known.default_value) leave("defaults", column.name);
    }
    if (column.updates_itself) leave("ON UPDATE of", column.name);
    found_.columns.push_back(column.name);
    found_.facts.columns.push_back(std::move(known));
  }

  std::optional<std::int64_t> next_number() {
    return parse_int(
        connection_.value("select auto_increment from information_schema.tables where " + is_of(table_)));
  }

  void read_index(const CatalogIndex& index) {
    if (index.name == "PRIMARY") {
      found_.facts.primary_key = index.columns;
      if (index.has_prefix) forget_declarations(index.columns);
    } else if (index.is_tree && !(index.is_unique && index.has_prefix)) {
      found_.facts.indexes.push_back({.name = index.name,
                                      .is_unique = index.is_unique,
                                      .columns = index.columns,
                                      .is_descending = index.is_descending,
                                      .is_constraint = index.is_unique});
    } else {
      leave("indexes", index.name);
    }
  }

  /// Their types are too long for a key of the whole values.
  void forget_declarations(const TextList& names) {
    for (ColumnFacts& column : found_.facts.columns) {
      if (std::ranges::find(names, column.name) != names.end()) column.declaration.clear();
    }
  }

  void read_keys() {
    const Result columns = connection_.run(
        "select ordinal_position, constraint_name, column_name, referenced_column_name, "
        "referenced_table_name,"
        "       if(referenced_table_schema = table_schema, '', concat(referenced_table_schema, '.')) "
        "from information_schema.key_column_usage where referenced_table_name is not null and " +
        is_of(table_) + " order by constraint_name, ordinal_position");
    auto& keys = found_.facts.references;
    for (const TextList& row : columns.rows) {
      if (row[0] == "1") keys.push_back(key_named(row[1], row[5] + row[4]));
      keys.back().columns.push_back(row[2]);
      keys.back().parent_columns.push_back(row[3]);
    }
  }

  // RESTRICT is what a key has that says nothing.
  ReferenceFacts key_named(const std::string& name, std::string parent) {
    const Result rules = connection_.run(
        fmt::format("select nullif(delete_rule, 'RESTRICT'), nullif(update_rule, 'RESTRICT') "
                    "from information_schema.referential_constraints "
                    "where constraint_schema = {} and table_name = {} and constraint_name = {}",
                    literal(table_.schema), literal(table_.name), literal(name)));
    ReferenceFacts key{.name = name, .parent = std::move(parent)};
    if (rules.rows.empty()) return key;
    key.on_delete = rules.rows.front()[0];
    key.on_update = rules.rows.front()[1];
    return key;
  }

  Connection& connection_;
  Catalog catalog_;
  const TableName& table_;
  tables::LeftBehind& left_;
  tables::TableStudy found_;
};

}  // namespace

tables::TableStudy study_table(Connection& connection, const TableName& table, tables::LeftBehind& left) {
  return Student(connection, table, left).study();
}

}  // namespace weir::my
