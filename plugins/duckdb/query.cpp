#include "duckdb/query.hpp"

#include <fmt/core.h>

#include "chunks/unique_names.hpp"
#include "tables/sql_script.hpp"
#include "tables/user_sql.hpp"
#include "text/pieces.hpp"
#include "text/time_text.hpp"

namespace weir::duck {
namespace {

std::string constant_of(const weir_value& value) {
  if (value.kind == WEIR_VALUE_NULL) return "NULL";
  if (value.kind == WEIR_VALUE_MAP) throw mistake("an object can't be a value in SQL");
  const std::string text(view_of(value.text));
  if (value.kind == WEIR_VALUE_BOOL || value.kind == WEIR_VALUE_NUMBER) return "(" + text + ")";
  if (value.kind != WEIR_VALUE_LIST) return literal(text);
  TextList items;
  for (const auto& item : std::span(value.items, value.item_count)) items.push_back(constant_of(item));
  return "[" + joined(items, ", ") + "]";
}

void append_fetched(Buffer& out, RawVector* vector, const Type& type, Count row) {
  if (!type.is_nested()) {
    tables::append_raw_field(out, text_at(vector, row));
  } else if (!duckdb_validity_row_is_valid(duckdb_vector_get_validity(vector), row)) {
    tables::append_raw_field(out, std::nullopt);
  } else if (type.kind() == Kind::List) {
    const RawList list = static_cast<RawList*>(duckdb_vector_get_data(vector))[row];
    tables::append_raw_parts(out, [&] {
      for (Count i = 0; i < list.length; ++i)
        append_fetched(out, duckdb_list_vector_get_child(vector), type.element(), list.offset + i);
    });
  } else {
    tables::append_raw_parts(out, [&] {
      for (std::size_t i = 0; i < type.fields().size(); ++i)
        append_fetched(out, duckdb_struct_vector_get_child(vector, i), type.fields()[i].type, row);
    });
  }
}

bool append_decoded(Builder& out, std::string_view text);

bool append_part(Builder& out, std::string_view& parts) {
  const auto part = tables::take_raw_field(parts);
  if (part) return append_decoded(out, *part);
  out.append_null();
  return true;
}

bool append_decoded(Builder& out, std::string_view text) {
  switch (out.type().kind()) {
    case Kind::Bool:
      out.append<Bool>(text == "true");
      return true;
    case Kind::Date:
      return append_if<Date>(out, parse_date(text));
    case Kind::Timestamp:
      return append_if<Timestamp>(out, parse_timestamp(text));
    case Kind::TimestampTz:
      return append_if<TimestampTz>(out, parse_timestamptz(text));
    case Kind::List:
      while (!text.empty()) {
        if (!append_part(out.elements(), text)) return false;
      }
      out.end_list();
      return true;
    case Kind::Struct:
      for (std::size_t i = 0; i < out.type().fields().size(); ++i) {
        if (!append_part(out.child(i), text)) return false;
      }
      out.end_struct();
      return true;
    default:
      return tables::append_plain_field(out, text);
  }
}

std::string show_field(std::optional<std::string_view> text, const Type& type) {
  if (!text) return "\\N";
  if (!type.is_nested()) return std::string(*text);
  TextList parts;
  while (!text->empty()) {
    const Type& inner = type.fields()[type.kind() == Kind::List ? 0 : parts.size()].type;
    parts.push_back(show_field(tables::take_raw_field(*text), inner));
  }
  return "[" + joined(parts, ", ") + "]";
}

Error undecodable(std::string_view text, const Field& field) {
  const std::string shown = quote(show_field(text, field.type));
  return bad_row(fmt::format("{} doesn't fit the type {}", shown, field.type.to_string()))
      .in_column(field.name)
      .with_hint("a query can give the column as text, with cast(... as varchar)");
}

}  // namespace

std::string read_query(const Options& options, Services services) {
  return for_option("query", [&] {
    const auto statements = tables::split_script(tables::read_sql(options, "query"));
    if (statements.size() != 1) throw mistake("a query is one statement");
    return statements.front().filled(
        [&](const std::string& name) { return constant_of(services.params().parameter(name)); });
  });
}

std::vector<ResultColumn> describe_query(Connection& connection, const std::string& query) try {
  std::vector<ResultColumn> columns = connection.describe(query);
  if (columns.empty()) throw mistake("the query must be a SELECT");
  return columns;
} catch (Error& error) {
  error.option = "query";
  const bool lacks_a_table = !error.file.empty() && error.message.starts_with("Catalog Error: Table");
  if (!lacks_a_table) error.fault = Fault::Mistake;
  if (error.message.find("multiple statements") != std::string::npos) {
    error.message = "the columns of a PIVOT must be known before its rows";
    error.hint = "list them, as in: PIVOT input ON year IN (2024, 2025) USING sum(total)";
  }
  throw;
}

Schema schema_of(std::span<const ResultColumn> columns) {
  Schema schema;
  for (const auto& [name, type] : columns) schema.push_back({name, type.natural});
  rename_repeats(schema);
  return schema;
}

// The line break ends a comment.
std::string as_table(const std::string& query, std::size_t width) {
  TextList names;
  for (std::size_t i = 0; i < width; ++i) names.push_back(place_name(i));
  return fmt::format("({}\n) AS q({})", query, joined(names, ", "));
}

QueryRows::QueryRows(Connection& connection, const std::string& query, const Needs& needs, Services services)
    : interrupter_(connection, services) {
  const std::vector<ResultColumn> columns = connection.describe(query);
  TextList values;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool is_unused = i < needs.size() && needs[i].use == Use::None;
    values.push_back(
        fmt::format("CAST({} AS {})", is_unused ? "NULL" : place_name(i), columns[i].type.as_text));
    types_.push_back(columns[i].type.natural);
  }
  const std::string spelt =
      fmt::format("SELECT {} FROM {}", joined(values, ", "), as_table(query, columns.size()));
  result_ = interrupter_.watch([&] { return connection.stream(spelt); });
}

tables::RawRows QueryRows::fetch() {
  tables::RawRows rows;
  const auto chunk = interrupter_.watch([&] { return result_->next_chunk(); });
  if (!chunk) return rows;
  std::vector<RawVector*> vectors(types_.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = duckdb_data_chunk_get_vector(chunk.get(), i);
  const Count count = duckdb_data_chunk_get_size(chunk.get());
  for (Count row = 0; row < count; ++row) {
    rows.start_row();
    for (std::size_t i = 0; i < vectors.size(); ++i) append_fetched(rows.bytes, vectors[i], types_[i], row);
  }
  return rows;
}

tables::Decoded decode_rows(const tables::RawRows& rows, const Schema& schema, const Needs& needs) {
  return tables::decode_fields(rows, schema, needs, {append_decoded, undecodable});
}

std::string show_row(std::string_view rows, const Schema& schema) {
  TextList values;
  for (const Field& field : schema) values.push_back(show_field(tables::take_raw_field(rows), field.type));
  return joined(values, "\t");
}

}  // namespace weir::duck
