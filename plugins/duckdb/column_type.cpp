#include "duckdb/column_type.hpp"

#include <fmt/core.h>

#include <weir/options.hpp>

#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::duck {
namespace {

struct PlainType {
  Kind kind;
  TypeId id;
  const char* declaration;
};

constexpr std::array plain_types = {
    PlainType{Kind::Bool, TypeId::Boolean, "BOOLEAN"},
    PlainType{Kind::Int, TypeId::BigInt, "BIGINT"},
    PlainType{Kind::Float, TypeId::Double, "DOUBLE"},
    PlainType{Kind::Text, TypeId::Varchar, "VARCHAR"},
    PlainType{Kind::Binary, TypeId::Blob, "BLOB"},
    PlainType{Kind::Date, TypeId::Date, "DATE"},
    PlainType{Kind::Timestamp, TypeId::Timestamp, "TIMESTAMP"},
    PlainType{Kind::TimestampTz, TypeId::TimestampTz, "TIMESTAMPTZ"},
    PlainType{Kind::Json, TypeId::Varchar, "JSON"},
};

const PlainType& plain_type(Kind kind) { return *std::ranges::find(plain_types, kind, &PlainType::kind); }

/// For a type that is none of weir's own.
Type nearest_type(TypeId id) {
  constexpr int digits_of_64_bits = 20;
  switch (id) {
    case TypeId::TinyInt:
    case TypeId::SmallInt:
    case TypeId::Integer:
    case TypeId::UTinyInt:
    case TypeId::USmallInt:
    case TypeId::UInteger:
      return Kind::Int;
    case TypeId::UBigInt:
      return Type::decimal(digits_of_64_bits, 0);
    case TypeId::HugeInt:
    case TypeId::UHugeInt:
      return Type::decimal(max_precision, 0);
    case TypeId::Float:
      return Kind::Float;
    case TypeId::TimestampS:
    case TypeId::TimestampMs:
    case TypeId::TimestampNs:
      return Kind::Timestamp;
    case TypeId::Uuid:
      return Type::native("uuid");
    default:
      return Kind::Text;
  }
}

ColumnType read_as_json(TypeId id) { return {id, Kind::Json, "JSON"}; }

ColumnType list_of(TypeId id, const OwnedType& element) {
  const ColumnType inner = ColumnType::of(element.get());
  return {id, Type::list(inner.natural), inner.as_text + "[]", inner.holds_all && id == TypeId::List};
}

ColumnType struct_of(RawType* type) {
  Schema fields;
  TextList declared;
  bool holds_all = true;
  for (Count i = 0; i < duckdb_struct_type_child_count(type); ++i) {
    const std::string name = taken_text(duckdb_struct_type_child_name(type, i));
    if (name.empty()) return read_as_json(TypeId::Struct);
    const ColumnType inner = ColumnType::of(OwnedType(duckdb_struct_type_child_type(type, i)).get());
    fields.push_back({name, inner.natural});
    declared.push_back(tables::column_sql(name, inner.as_text));
    holds_all = holds_all && inner.holds_all;
  }
  return {TypeId::Struct, Type::structure(std::move(fields)), "STRUCT(" + joined(declared, ", ") + ")",
          holds_all};
}

OwnedType handed_struct(const Type& type) {
  std::vector<OwnedType> owned;
  std::vector<RawType*> types;
  std::vector<const char*> names;
  for (const Field& field : type.fields()) {
    owned.push_back(handed_type(field.type));
    types.push_back(owned.back().get());
    names.push_back(field.name.c_str());
  }
  return OwnedType(duckdb_create_struct_type(types.data(), names.data(), types.size()));
}

}  // namespace

ColumnType ColumnType::of(RawType* type) {
  const TypeId id = duckdb_get_type_id(type);
  if (id == TypeId::List) return list_of(id, OwnedType(duckdb_list_type_child_type(type)));
  if (id == TypeId::Array) return list_of(id, OwnedType(duckdb_array_type_child_type(type)));
  if (id == TypeId::Struct) return struct_of(type);
  if (id == TypeId::Map || id == TypeId::Union) return read_as_json(id);
  if (id == TypeId::Blob) return {id, Kind::Binary, "BLOB", true};
  if (id == TypeId::Decimal)
    return {id, Type::decimal(duckdb_decimal_width(type), duckdb_decimal_scale(type)), "VARCHAR", true};
  if (taken_text(duckdb_logical_type_get_alias(type)) == "JSON") return {id, Kind::Json, "VARCHAR", true};
  const auto* plain = std::ranges::find(plain_types, id, &PlainType::id);
  if (plain != plain_types.end()) return {id, plain->kind, "VARCHAR", true};
  return {id, nearest_type(id), "VARCHAR"};
}

std::string declaration_of(const Type& type) {
  if (type.kind() == Kind::Decimal) return fmt::format("DECIMAL({},{})", type.precision(), type.scale());
  if (type.kind() == Kind::List) return declaration_of(type.element()) + "[]";
  if (type.kind() != Kind::Struct) return plain_type(type.kind()).declaration;
  if (type.fields().empty()) {
    throw failure("DuckDB can't have a struct with no fields")
        .with_hint("\"types\" can make the column json");
  }
  TextList fields;
  for (const Field& field : type.fields())
    fields.push_back(tables::column_sql(field.name, declaration_of(field.type)));
  return "STRUCT(" + joined(fields, ", ") + ")";
}

OwnedType handed_type(const Type& type) {
  if (type.kind() == Kind::List) return OwnedType(duckdb_create_list_type(handed_type(type.element()).get()));
  if (type.kind() == Kind::Struct) return handed_struct(type);
  if (type.kind() != Kind::Decimal) return OwnedType(duckdb_create_logical_type(plain_type(type.kind()).id));
  return OwnedType(duckdb_create_decimal_type(static_cast<std::uint8_t>(type.precision()),
                                              static_cast<std::uint8_t>(type.scale())));
}

}  // namespace weir::duck
