// What Arrow reads from a Parquet file, in weir's types.
#pragma once

#include <arrow/type_fwd.h>
#include <parquet/arrow/schema.h>

#include <weir/need.hpp>

#include "convert/convert.hpp"
#include "parquet/old_calendar.hpp"

namespace weir::pq {

/// A file's columns. A name that repeats, among them or in a struct, becomes `name_2`.
Schema schema_of(const parquet::arrow::SchemaManifest& manifest);
Schema schema_of(const arrow::Schema& schema);

/// How a column of a file, or a part of one, is read.
struct Manner {
  const Need& need;
  const OldCalendar& calendar;

  Manner of_part(std::size_t index) const { return {need.children[index], calendar}; }
};

/// `array` as `type`, sharing its memory where the layouts agree. Of a struct, it holds only the fields that
/// are needed. A value that the type can't hold becomes null and, where it is used, a misfit: these are in
/// no order, and a row may have several.
Column from_arrow(const arrow::Array& array, const Type& type, Manner manner, std::vector<Misfit>& misfits);

}  // namespace weir::pq
