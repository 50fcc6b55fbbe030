// RawRows for a server that gives its values as text: each field is its length in 32 bits, or -1 for a null,
// and then its text.
#pragma once

#include <weir/builder.hpp>

#include "chunks/append_if.hpp"
#include "tables/source.hpp"

namespace weir::tables {

void append_raw_field(Buffer& rows, std::optional<std::string_view> text);

/// Appends one field, which consists of the fields that `append_parts()` appends.
template <class Append>
void append_raw_parts(Buffer& rows, Append append_parts) {
  rows.push(std::int32_t{0});
  const std::size_t start = rows.size();
  append_parts();
  const std::int32_t length = to_offset(rows.size() - start);
  std::memcpy(rows.data() + start - sizeof length, &length, sizeof length);
}
/// Takes the first field off `rows`.
std::optional<std::string_view> take_raw_field(std::string_view& rows);

/// How a server spells its values.
struct FieldReader {
  /// Appends a value. Gives false if it doesn't fit, and may then leave a row half made.
  bool (*append)(Builder& out, std::string_view text);
  /// Why such a value makes its row bad.
  Error (*misfit)(std::string_view text, const Field& field);
};

/// FieldReader::append for what all servers spell alike: numbers, JSON, and text or bytes as they are.
bool append_plain_field(Builder& out, std::string_view text);

Decoded decode_fields(const RawRows& rows, const Schema& schema, const Needs& needs, FieldReader reader);

/// For a cursor.
std::unique_ptr<RowForm> field_form(const Schema& schema);

/// The first `width` fields of `rows`, between tabs.
std::string show_fields(std::string_view rows, std::size_t width);

}  // namespace weir::tables
