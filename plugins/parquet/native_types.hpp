// The types of Parquet that fit none of weir's, and so travel as exact text:
//
//   uuid                            123e4567-e89b-12d3-a456-426614174000
//   timestamp[ns], timestamptz[ns]  2025-03-04 12:34:56.123456789, 2025-03-04T12:34:56.123456789Z
//   time, time[ns]                  12:34:56.5
//   duration[s], [ms], [us], [ns]   PT90.5S
//   numeric(P,S), P above 38        1234.50
//   interval                        P1M2DT3.004S
//
// All have values of a fixed width, which is how they are passed here.
#pragma once

#include <arrow/type_fwd.h>

#include <string>
#include <weir/buffer.hpp>

namespace weir::pq {

/// The name under which values of `type` travel as text, or "" if they don't.
std::string native_name(const arrow::DataType& type);

/// The type in which text of that name is written, or null where it stays text.
std::shared_ptr<arrow::DataType> native_type(std::string_view name);

/// Appends the text of a value whose type has a native_name(). Arrow reads Parquet's INTERVAL as 12 plain
/// bytes, so those are taken for one.
void spell_native(const arrow::DataType& type, const std::uint8_t* value, Buffer& out);

/// Reads text into a value of a native_type(). Gives false unless the type holds it exactly.
bool parse_native(const arrow::DataType& type, std::string_view text, std::uint8_t* value);

}  // namespace weir::pq
