#include "parquet/statistics.hpp"

#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "parquet/from_arrow.hpp"
#include "parquet/status.hpp"

namespace weir::pq {
namespace {

template <class T>
bool is_less_as(const Column& a, std::size_t a_row, const Column& b, std::size_t b_row) {
  return a.get<T>(a_row) < b.get<T>(b_row);
}

/// False where either is null.
bool is_less(const Column& a, std::size_t a_row, const Column& b, std::size_t b_row) {
  if (a.is_null(a_row) || b.is_null(b_row)) return false;
  switch (a.kind()) {
    case Kind::Int:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return is_less_as<Int>(a, a_row, b, b_row);
    case Kind::Float:
      return is_less_as<Float>(a, a_row, b, b_row);
    case Kind::Decimal:
      return is_less_as<Decimal>(a, a_row, b, b_row);
    case Kind::Date:
      return is_less_as<Date>(a, a_row, b, b_row);
    case Kind::Text:
      return is_less_as<Text>(a, a_row, b, b_row);
    default:
      return false;
  }
}

/// Null where it is not a value of the column's own Arrow type.
Column value_of(const arrow::Scalar& scalar, const arrow::DataType& own, const Type& type,
                const OldCalendar& calendar) {
  if (!scalar.type->Equals(own) && !(arrow::is_string(own.id()) && arrow::is_string(scalar.type->id())))
    return Column::nulls(type, 1);
  const Need need{Use::Shown, {}};
  std::vector<Misfit> misfits;
  return from_arrow(*ok(arrow::MakeArrayFromScalar(scalar, 1)), type, {need, calendar}, misfits);
}

bool is_column_outside(const OpenFile& file, int row_group, std::size_t column, const Column& bounds) {
  const parquet::arrow::SchemaField& field = file.input.manifest().schema_fields[column];
  const bool is_bounded = !bounds.is_null(0) || !bounds.is_null(1);
  if (!is_bounded || !field.is_leaf() || file.input.schema()[column].type != bounds.type()) return false;
  // It has none where the file's writer is known to order them wrongly.
  const auto statistics =
      file.input.metadata().RowGroup(row_group)->ColumnChunk(field.column_index)->statistics();
  if (!statistics) return false;
  if (statistics->HasNullCount() && statistics->null_count() == file.input.rows_in(row_group)) return true;

  std::shared_ptr<arrow::Scalar> least;
  std::shared_ptr<arrow::Scalar> greatest;
  if (!statistics->HasMinMax() || !parquet::arrow::StatisticsAsScalars(*statistics, &least, &greatest).ok())
    return false;
  const auto value = [&](const arrow::Scalar& scalar) {
    return value_of(scalar, *field.field->type(), bounds.type(), file.input.calendar());
  };
  // Statistics leave NaN out, and only a greatest value keeps it out too.
  const bool may_hide_nan = bounds.kind() == Kind::Float && bounds.is_null(1);
  return is_less(bounds, 1, value(*least), 0) || (!may_hide_nan && is_less(value(*greatest), 0, bounds, 0));
}

}  // namespace

bool is_outside(const OpenFile& file, int row_group, const Chunk& bounds) {
  return file.input.guard([&] {
    for (std::size_t column = 0; column < file.targets.size(); ++column) {
      if (is_column_outside(file, row_group, column, bounds[file.targets[column]])) return true;
    }
    return false;
  });
}

}  // namespace weir::pq
