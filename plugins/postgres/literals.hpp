// Values as the server spells them, with DateStyle ISO and bytea_output hex.
#pragma once

#include <weir/column.hpp>

namespace weir::pg {

/// Days for Kind::Date and microseconds for the timestamps, from text like `0044-03-15 12:00:00+00:53:28 BC`.
/// Nothing for the infinities, or beyond what the kind holds.
std::optional<std::int64_t> parse_dated(std::string_view text, Kind kind);

/// Appends the bytes of `\x00ff`.
bool parse_bytea(std::string_view text, Buffer& out);

struct ArrayLiteral {
  std::vector<std::optional<std::string>> elements;  // Of all dimensions, in order.
  bool is_plain = true;                              // It has one dimension, and that starts at 1.
};
std::optional<ArrayLiteral> parse_array(std::string_view text);

/// Appends text as an element of an array.
void write_element(Buffer& out, std::string_view text);

/// Appends a value that is not null. A list becomes an array.
void write_literal(Buffer& out, const Column& column, std::size_t row);

}  // namespace weir::pg
