#include "postgres/decode.hpp"

#include <fmt/core.h>

#include "postgres/literals.hpp"

namespace weir::pg {
namespace {

Type numeric_type(const PgType& type) {
  if (type.modifier < 0) return Type::native(type.name);
  const int scale = std::max(type.scale(), 0);
  const int precision = std::max(type.precision() - type.scale(), 0) + scale;
  return precision <= max_precision ? Type::decimal(precision, scale) : Type::native(type.name);
}

/// An SQL condition that `values`, a column or `all(column)`, fit.
std::string range_condition(const PgType& type, const std::string& values) {
  if (weir_type(type).kind() == Kind::Decimal) return fmt::format("'NaN' > {}", values);
  if (!type.is_dated()) return "";
  // The server counts from 2000, and so reaches 30 years further.
  const char* end = type.oid == oid::date ? "infinity" : "294247-01-01";
  return fmt::format("'-infinity' < {0} and '{1}' > {0}", values, end);
}

bool append_array(Builder& out, std::string_view text) {
  const auto array = parse_array(text);
  if (!array || !array->is_plain) return false;
  for (const auto& element : array->elements) {
    if (!element) out.elements().append_null();
    const bool fits = !element || append_decoded(out.elements(), *element);
    if (!fits) return false;
  }
  out.end_list();
  return true;
}

}  // namespace

Error misfit(std::string_view text, const Field& field) {
  return bad_row(fmt::format("{} doesn't fit the type {}", quote(text), field.type.to_string()))
      .in_column(field.name)
      .with_hint("with \"infer\": \"all\", a column that holds such values is read as exact text");
}

Type weir_type(const PgType& type) {
  if (type.is_text()) return Kind::Text;
  if (type.is_json()) return Kind::Json;
  if (type.element && !type.element->element) return Type::list(weir_type(*type.element));
  switch (type.oid) {
    case oid::boolean:
      return Kind::Bool;
    case oid::int2:
    case oid::int4:
    case oid::int8:
      return Kind::Int;
    case oid::float4:
    case oid::float8:
      return Kind::Float;
    case oid::numeric:
      return numeric_type(type);
    case oid::bytea:
      return Kind::Binary;
    case oid::date:
      return Kind::Date;
    case oid::timestamp:
      return Kind::Timestamp;
    case oid::timestamptz:
      return Kind::TimestampTz;
    default:
      return Type::native(type.bare_name);
  }
}

std::string misfit_condition(const PgType& type, const std::string& column) {
  if (weir_type(type).kind() != Kind::List) {
    const std::string in_range = range_condition(type, column);
    return in_range.empty() ? "" : "not (" + in_range + ")";
  }
  const std::string in_range = range_condition(*type.element, "all(" + column + ")");
  return fmt::format("array_ndims({0}) > 1 or array_lower({0}, 1) <> 1 or not ({1})", column,
                     in_range.empty() ? "true" : in_range);
}

bool append_decoded(Builder& out, std::string_view text) {
  const Type& type = out.type();
  switch (type.kind()) {
    case Kind::Bool:
      out.append<Bool>(text == "t");
      return true;
    case Kind::Date:
      return append_if<Date>(out, parse_dated(text, type.kind()));
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return append_if<Timestamp>(out, parse_dated(text, type.kind()));
    case Kind::Binary:
      if (!parse_bytea(text, out.bytes())) return false;
      out.end_bytes();
      return true;
    case Kind::List:
      return append_array(out, text);
    default:
      return tables::append_plain_field(out, text);
  }
}

tables::Decoded decode_rows(const tables::RawRows& rows, const Schema& schema, const Needs& needs) {
  return tables::decode_fields(rows, schema, needs, {append_decoded, misfit});
}

}  // namespace weir::pg
