#include "duckdb/encoder.hpp"

#include <fmt/core.h>

#include "duckdb/offer.hpp"
#include "tables/rounding.hpp"

namespace weir::duck {
namespace {

using IntegerTest = bool (*)(std::int64_t);

template <class T>
bool is_within(std::int64_t value) {
  return std::in_range<T>(value);
}

/// Null for what is no narrow integer.
IntegerTest range_test(TypeId id) {
  switch (id) {
    case TypeId::TinyInt:
      return is_within<std::int8_t>;
    case TypeId::SmallInt:
      return is_within<std::int16_t>;
    case TypeId::Integer:
      return is_within<std::int32_t>;
    case TypeId::UTinyInt:
      return is_within<std::uint8_t>;
    case TypeId::USmallInt:
      return is_within<std::uint16_t>;
    case TypeId::UInteger:
      return is_within<std::uint32_t>;
    default:
      return nullptr;
  }
}

}  // namespace

std::vector<CatalogColumn> targets_of(const TableInfo& info, const tables::Mapping& mapping) {
  std::vector<CatalogColumn> targets;
  targets.reserve(mapping.stream.size());
  for (const std::size_t place : mapping.places) targets.push_back(info.columns[place]);
  if (mapping.marks_deletes) {
    targets.push_back({.name = mapping.staged_columns().back(),
                       .type = {TypeId::Boolean, Kind::Bool, "VARCHAR", true},
                       .declaration = "BOOLEAN"});
  }
  return targets;
}

bool is_vouched_for(const ColumnType& type) {
  return type.holds_all || type.id == TypeId::Float || type.id == TypeId::HugeInt || range_test(type.id);
}

RowEncoder::RowEncoder(const TableInfo& info, const tables::Mapping& mapping)
    : targets_(targets_of(info, mapping)) {
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const Field& field = mapping.stream[i];
    if (can_convert(field.type, targets_[i].type.natural)) continue;
    throw failure(fmt::format("a column of the type {} can't go into one of the type {}, in the table {}",
                              field.type.to_string(), targets_[i].declaration,
                              quote(option_of(info.relation.name))))
        .in_column(field.name)
        .with_hint("a \"derive\" step above this one can make what the table holds");
  }
}

Column RowEncoder::fit(const Column& column, std::size_t index, std::vector<Misfit>& misfits) const {
  const CatalogColumn& target = targets_[index];
  Column fitted = convert(column, target.type.natural, misfits);
  if (const IntegerTest test = range_test(target.type.id))
    tables::require<Int>(fitted, target.declaration, misfits, test);
  if (target.type.id == TypeId::Float)
    tables::require<Float>(fitted, target.declaration, misfits, tables::fits_real);
  return fitted;
}

Column RowEncoder::pack(const Chunk& fitted, tables::RowFaults& /*faults*/) const {
  return duck::pack(fitted);
}

}  // namespace weir::duck
