#include "postgres/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "postgres/fit.hpp"
#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::pg {
namespace {

using tables::sql_name;

std::string declaration(const Type& type, const Catalog& catalog) {
  switch (type.kind()) {
    case Kind::Int:
      return "bigint";
    case Kind::Float:
      return "double precision";
    case Kind::Decimal:
      return fmt::format("numeric({},{})", type.precision(), type.scale());
    case Kind::Text:
      return type.native_name().empty() ? "text"
                                        : catalog.declaration_of(type.native_name()).value_or("text");
    case Kind::Binary:
      return "bytea";
    case Kind::List:
      return type.element().is_nested() ? "jsonb" : declaration(type.element(), catalog) + "[]";
    case Kind::Json:
    case Kind::Struct:
      return "jsonb";
    default:
      return type.to_string();
  }
}

std::string definition(const Field& field, const Catalog& catalog) {
  return sql_name(field.name) + " " + declaration(field.type, catalog);
}

void create_table(const Client& client, const TableName& name, const Schema& stream,
                  std::span<const std::size_t> key) {
  const Catalog catalog(client);
  std::vector<std::string> parts;
  for (const auto& field : stream) parts.push_back(definition(field, catalog));
  std::vector<std::string> key_names;
  for (const auto column : key) key_names.push_back(stream[column].name);
  if (!key.empty()) parts.push_back("primary key (" + tables::sql_names(key_names) + ")");
  try {
    client.run(fmt::format("create table {} ({})", name.sql(), fmt::join(parts, ", ")));
  } catch (ServerError& error) {
    if (error.state == "3F000" && !name.schema.empty()) {
      error.option = "table";
      error.hint = "create the schema, or if the dot is part of the table's name, put that in double quotes";
    }
    if (error.state == "42701") error.hint = "a \"rename\" step above this one gives the column another name";
    throw;
  }
}

Result columns_of(const Client& client, const Relation& table) {
  return client.run(
      "select attname, atttypid, atttypmod, attgenerated <> '' from pg_attribute "
      "where attrelid = $1 and attnum > 0 and not attisdropped order by attnum",
      {{std::to_string(table.oid)}});
}

/// The types of the target's columns as they are now, in a form that is only for comparing.
std::string shape_of(const Client& client, const Target& target) {
  const Result columns = client.run(
      "select attname, atttypid || ':' || atttypmod from pg_attribute "
      "where attrelid = to_regclass($1) and attnum > 0 and not attisdropped",
      {{target.table.sql}});
  std::unordered_map<std::string_view, std::string_view> types;
  for (int row = 0; row < columns.rows(); ++row) types.emplace(columns.view(row, 0), columns.view(row, 1));
  std::string shape;
  for (const auto& name : target.names) shape.append(types[name]).push_back(' ');
  return shape;
}

std::vector<std::optional<std::size_t>> match(const tables::TableOptions& options, const Schema& stream,
                                              const Result& columns) {
  std::vector<std::string> names(columns.rows());
  for (int row = 0; row < columns.rows(); ++row) names[row] = columns.text(row, 0);
  return tables::match_columns(options, stream, names);
}

void add_missing_columns(const Client& client, const tables::TableOptions& options, const Schema& stream,
                         const Relation& table) {
  const auto places = match(options, stream, columns_of(client, table));
  std::vector<std::string> additions;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    if (!places[i]) additions.push_back("add column " + definition(stream[i], Catalog(client)));
  }
  if (!additions.empty()) client.run(fmt::format("alter table {} {}", table.sql, fmt::join(additions, ", ")));
}

void add_column(Target& target, const Field& field, const Result& columns, int row, Catalog& catalog) {
  if (columns.is_true(row, 3)) {
    throw failure("the table computes this column itself")
        .in_column(field.name)
        .with_hint("leave it out with a \"drop\" step");
  }
  const PgType& type =
      catalog.type(static_cast<Oid>(columns.number(row, 1)), static_cast<int>(columns.number(row, 2)));
  const auto wire = wire_type(field.type, type);
  if (!wire) {
    throw failure(fmt::format("the column is {}, which can't go into the table's {}", field.type.to_string(),
                              type.name))
        .in_column(field.name)
        .with_hint("a \"cast\" or \"derive\" step can convert it");
  }
  if (!has_binary_form(*wire, type)) target.format = CopyFormat::Text;
  target.names.push_back(columns.text(row, 0));
  target.types.push_back(type);
  target.shape += fmt::format("{}:{} ", columns.view(row, 1), columns.view(row, 2));
}

}  // namespace

Schema with_server_names(const Schema& stream, Services services) {
  constexpr std::size_t whole = 1000;
  Schema renamed = stream;
  std::unordered_map<std::string, std::string_view> owners;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    std::string& name = renamed[i].name;
    if (name.size() > max_name_bytes)
      name.resize(utf8_prefix(std::string_view(name).substr(0, max_name_bytes)));
    if (const auto [owner, is_new] = owners.emplace(name, stream[i].name); !is_new) {
      throw mistake(fmt::format("PostgreSQL keeps {} bytes of a name, so the columns {} and {} would be one",
                                max_name_bytes, quote(owner->second, whole), quote(stream[i].name, whole)))
          .with_hint("shorten them with a \"rename\" step");
    }
  }
  for (std::size_t i = 0; i < stream.size(); ++i) {
    if (renamed[i].name == stream[i].name) continue;
    services.warn(fmt::format("PostgreSQL keeps {} bytes of a name, so the column {} is written as {}",
                              max_name_bytes, quote(stream[i].name, whole), quote(renamed[i].name)));
  }
  return renamed;
}

Target open_target(const Client& client, const tables::TableOptions& options, const Schema& stream,
                   std::span<const std::size_t> key) {
  Catalog catalog(client);
  const auto name = TableName::parse(options.table);
  if (!catalog.find(name)) create_table(client, name, stream, key);
  Target target{catalog.find(name).value()};
  add_missing_columns(client, options, stream, target.table);
  const Result columns = columns_of(client, target.table);
  const auto places = match(options, stream, columns);
  for (std::size_t i = 0; i < stream.size(); ++i) {
    add_column(target, stream[i], columns, static_cast<int>(places[i].value()), catalog);
  }
  return target;
}

void check_same_types(const Client& client, const Target& target) {
  if (shape_of(client, target) != target.shape) throw tables::types_changed(target.table.name);
}

}  // namespace weir::pg
