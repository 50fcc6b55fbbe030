#include "sqlite/target.hpp"

#include <fmt/format.h>

#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::sqlite {
namespace {

/// A STRICT table allows only SQLite's own names for types.
std::string strict_declaration_of(const Type& type) {
  switch (type.kind()) {
    case Kind::Bool:
    case Kind::Int:
      return "INTEGER";
    case Kind::Float:
      return "REAL";
    case Kind::Decimal:
      return "ANY";
    case Kind::Binary:
      return "BLOB";
    default:
      return type.is_untyped() ? "ANY" : "TEXT";
  }
}

std::string column_sql(const Field& field, bool strict = false) {
  const std::string declared = strict ? strict_declaration_of(field.type) : declaration_of(field.type);
  return tables::sql_name(field.name) + (declared.empty() ? "" : " " + declared);
}

}  // namespace

Target::Target(tables::TableOptions options, Schema stream)
    : options_(std::move(options)), stream_(std::move(stream)), has_index_(!options_.key.empty()) {
  check_column_names(stream_);
  key_ = tables::key_columns(options_, stream_);
}

void Target::define(Connection& connection) {
  release();
  auto table = TableInfo::find(connection, options_.table);
  if (!table && stream_.empty()) return keep_rules({});
  if (table) check_not_generated(*table);
  if (!table) create(connection);
  if (!table || add_missing_columns(connection, *table)) table = TableInfo::find(connection, options_.table);

  TextList columns;
  std::vector<ColumnRule> rules;
  for (const auto& match : tables::match_columns(options_, stream_, table->columns)) {
    columns.push_back(table->columns[*match]);
    rules.push_back(ColumnRule::of(table->declared[*match], table->is_strict));
  }
  TextList upsert_key;
  for (const std::size_t column : key_) {
    rules[column].is_key = true;
    if (options_.mode == tables::Mode::Upsert) upsert_key.push_back(columns[column]);
  }
  keep_rules(std::move(rules));
  has_index_ = table->has_index;
  inserter_.emplace(connection, *table, columns, upsert_key);
}

void Target::insert(const Column& records, const Inserter::Refuse& refuse) {
  if (stream_.empty() && (!inserter_ || !options_.key.empty())) {
    throw failure("the rows have no columns to put in the table " + quote(options_.table));
  }
  inserter_->insert(records, refuse);
}

void Target::create(Connection& connection) const {
  check_width(connection, stream_.size());
  TextList parts;
  for (const auto& field : stream_) parts.push_back(column_sql(field));
  TextList key;
  for (const std::size_t column : key_) {
    parts[column] += " NOT NULL";
    key.push_back(stream_[column].name);
  }
  // Not PRIMARY KEY: on one integer, that would keep the rows in its order and not in theirs.
  if (!key.empty()) parts.push_back("UNIQUE (" + tables::sql_names(key) + ")");
  connection.execute(
      fmt::format("CREATE TABLE main.{} ({})", tables::sql_name(options_.table), fmt::join(parts, ", ")));
}

void Target::check_not_generated(const TableInfo& table) const {
  for (const auto& name : table.generated) {
    if (!find_field(stream_, name)) continue;
    throw failure(fmt::format("the table {} generates its column {}, so that can't be written",
                              quote(table.name), quote(name)))
        .with_hint("a \"drop\" step above this one leaves the column out");
  }
}

bool Target::add_missing_columns(Connection& connection, const TableInfo& table) const {
  const auto matches = tables::match_columns(options_, stream_, table.columns);
  const auto missing = static_cast<std::size_t>(std::count(matches.begin(), matches.end(), std::nullopt));
  check_width(connection, table.columns.size() + table.generated.size() + missing);
  for (std::size_t i = 0; i < stream_.size(); ++i) {
    if (!matches[i])
      connection.execute("ALTER TABLE " + table.sql() + " ADD COLUMN " +
                         column_sql(stream_[i], table.is_strict));
  }
  return missing > 0;
}

void Target::keep_rules(std::vector<ColumnRule> rules) {
  if (!rules_) {
    rules_ = std::move(rules);
  } else if (*rules_ != rules) {
    throw tables::types_changed(options_.table);
  }
}

}  // namespace weir::sqlite
