// A binary row is its count of fields in 16 bits, and then each field: its length in 32 bits, or -1 for a
// null, and its bytes. Numbers are big-endian, and dates count from 2000.
#include "postgres/copy_rows.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <weir/builder.hpp>

#include "postgres/fit.hpp"
#include "postgres/literals.hpp"
#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::pg {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_numeric_groups = 12;
constexpr std::size_t max_fixed_field = 4 + 8 + 2 * max_numeric_groups;

template <class Unsigned>
char* put(char* out, Unsigned value) {
  value = swap_big_endian(value);
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

template <class Unsigned, class Value>
char* put_field(char* out, Value value) {
  return put(put<std::uint32_t>(out, sizeof(Unsigned)), static_cast<Unsigned>(value));
}

/// A numeric is its count of groups, the power of 10,000 of the first, its sign, its scale, and then the
/// groups of four digits, which are aligned to the point.
template <class Magnitude>
char* put_numeric(char* out, Magnitude magnitude, bool negative, int scale) {
  constexpr std::array<unsigned, 5> tens{1, 10, 100, 1000, 10'000};
  std::array<std::uint16_t, max_numeric_groups> groups;
  int count = 0;
  const int odd = scale % 4;
  if (odd != 0) {
    groups[count++] = static_cast<std::uint16_t>(magnitude % tens[odd] * tens[4 - odd]);
    magnitude /= tens[odd];
  }
  while (magnitude != 0) {
    groups[count++] = static_cast<std::uint16_t>(magnitude % 10'000);
    magnitude /= 10'000;
  }
  out = put<std::uint32_t>(out, 8 + 2 * count);
  for (const int word : {count, count - (scale + 3) / 4 - 1, negative ? 0x4000 : 0, scale}) {
    out = put(out, static_cast<std::uint16_t>(word));
  }
  for (int group = count - 1; group >= 0; --group) out = put(out, groups[group]);
  return out;
}

char* put_decimal(char* out, Int128 digits, int scale) {
  const UInt128 magnitude = digits < 0 ? -static_cast<UInt128>(digits) : digits;
  if (magnitude > UINT64_MAX) return put_numeric(out, magnitude, digits < 0, scale);
  return put_numeric(out, static_cast<std::uint64_t>(magnitude), digits < 0, scale);
}

char* put_bytes(char* out, std::string_view bytes, std::string_view prefix = {}) {
  out = put(out, static_cast<std::uint32_t>(prefix.size() + bytes.size()));
  out = std::copy(prefix.begin(), prefix.end(), out);
  return std::copy(bytes.begin(), bytes.end(), out);
}

char* put_value(char* out, const Column& column, std::size_t row, unsigned type) {
  switch (type) {
    case oid::boolean:
      return put_field<std::uint8_t>(out, column.get<Bool>(row));
    case oid::int2:
      return put_field<std::uint16_t>(out, column.get<Int>(row));
    case oid::int4:
      return put_field<std::uint32_t>(out, column.get<Int>(row));
    case oid::int8:
    case oid::float8:
      return put_field<std::uint64_t>(out, column.get<Int>(row));
    case oid::float4:
      return put_field<std::uint32_t>(
          out, std::bit_cast<std::uint32_t>(static_cast<float>(column.get<Float>(row))));
    case oid::numeric:
      if (column.kind() == Kind::Int) return put_decimal(out, column.get<Int>(row), 0);
      return put_decimal(out, column.get<Decimal>(row), column.type().scale());
    case oid::date:
      return put_field<std::uint32_t>(out, column.get<Date>(row) - days_to_2000);
    case oid::timestamp:
    case oid::timestamptz:
      return put_field<std::uint64_t>(
          out, column.get<Timestamp>(row) - std::uint64_t{days_to_2000} * micros_per_day);
    case oid::jsonb:
      return put_bytes(out, column.get<Json>(row), "\1");  // The version of the format.
    default:
      return put_bytes(out, column.get<Binary>(row));
  }
}

Column binary_rows(const Chunk& chunk, std::span<const PgType> types) {
  std::size_t most = 2 * chunk.rows;
  for (const auto& column : chunk.columns) {
    most +=
        column.type().has_bytes() ? 5 * chunk.rows + column.all_bytes().size() : max_fixed_field * chunk.rows;
  }
  Buffer bytes(most);
  Buffer offsets((chunk.rows + 1) * sizeof(std::int32_t));
  char* out = bytes.data();
  offsets.as<std::int32_t>()[0] = 0;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    out = put(out, static_cast<std::uint16_t>(types.size()));
    for (std::size_t i = 0; i < types.size(); ++i) {
      out = chunk[i].is_null(row) ? put(out, UINT32_MAX) : put_value(out, chunk[i], row, types[i].oid);
    }
    offsets.as<std::int32_t>()[row + 1] = to_offset(out - bytes.data());
  }
  bytes.set_end(out);
  return {Kind::Binary, chunk.rows, {}, std::move(offsets), std::move(bytes)};
}

/// What stands for `c` after a backslash, or 0 where it needs none.
char escape_of(char c) {
  if (c == '\t') return 't';
  if (c == '\n') return 'n';
  if (c == '\r') return 'r';
  return c == '\\' ? c : '\0';
}

void append_escaped(Buffer& out, std::string_view text) {
  char* at = out.room(2 * text.size());
  for (const char c : text) {
    const char escape = escape_of(c);
    if (escape != 0) *at++ = '\\';
    *at++ = escape != 0 ? escape : c;
  }
  out.set_end(at);
}

Column text_rows(const Chunk& chunk) {
  Builder out(Kind::Binary);
  Buffer value;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    for (const auto& column : chunk.columns) {
      if (&column != chunk.columns.data()) out.bytes().push('\t');
      if (column.is_null(row)) {
        out.bytes().append("\\N");
      } else {
        value.clear();
        write_literal(value, column, row);
        append_escaped(out.bytes(), value.view());
      }
    }
    out.bytes().push('\n');
    out.end_bytes();
  }
  return out.finish();
}

/// Takes a signed number of `size` bytes off the front of a binary row.
std::int64_t take_big_endian(std::string_view& row, std::size_t size) {
  std::uint64_t bits = (row[0] & 0x80) != 0 ? UINT64_MAX : 0;
  for (const unsigned char byte : row.substr(0, size)) bits = bits << 8U | byte;
  row.remove_prefix(size);
  return static_cast<std::int64_t>(bits);
}

/// Nothing for a null. Text comes with its escapes.
std::optional<std::string_view> packed_field(std::string_view row, std::size_t field, CopyFormat format) {
  if (format == CopyFormat::Text) {
    for (std::size_t i = 0; i < field; ++i) row.remove_prefix(row.find('\t') + 1);
    const std::string_view text = row.substr(0, row.find_first_of("\t\n"));
    return text == "\\N" ? std::nullopt : std::optional(text);
  }
  row.remove_prefix(sizeof(std::uint16_t));
  for (std::size_t i = 0; i < field; ++i) {
    const std::int64_t skipped = take_big_endian(row, sizeof(std::int32_t));
    row.remove_prefix(std::max<std::int64_t>(skipped, 0));
  }
  const std::int64_t length = take_big_endian(row, sizeof(std::int32_t));
  return length < 0 ? std::nullopt : std::optional(row.substr(0, length));
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\';
    if (is_escape) ++i;
    plain += is_escape ? "\t\n\r\\"[std::string_view("tnr\\").find(text[i])] : text[i];
  }
  return plain;
}

}  // namespace

std::optional<std::int64_t> int_field(std::string_view row, std::size_t field, CopyFormat format) {
  auto bytes = packed_field(row, field, format);
  if (!bytes) return std::nullopt;
  return format == CopyFormat::Text ? parse_int(*bytes) : take_big_endian(*bytes, bytes->size());
}

// An array is its count of dimensions, whether it may have nulls, its elements' type, its length and its
// first index, and then the elements as the fields of a row.
std::string field_array(std::span<const Column> rows, std::size_t field, CopyFormat format, unsigned type) {
  std::size_t count = 0;
  for (const Column& some : rows) count += some.size();
  Buffer out;
  for (const std::uint32_t word : {1U, 1U, type, static_cast<std::uint32_t>(count), 1U})
    out.push(swap_big_endian(word));

  const auto add = [&](std::string_view bytes) {
    out.set_end(put_bytes(out.room(sizeof(std::int32_t) + bytes.size()), bytes));
  };
  for (const Column& some : rows) {
    for (std::size_t row = 0; row < some.size(); ++row) {
      const auto bytes = packed_field(some.get<Binary>(row), field, format);
      if (!bytes) {
        out.push(UINT32_MAX);
      } else if (format == CopyFormat::Text) {
        add(unescaped(*bytes));
      } else {
        add(*bytes);
      }
    }
  }
  return std::string(out.view());
}

std::string_view copy_header(CopyFormat format) {
  return format == CopyFormat::Binary ? "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv : "";
}

std::string_view copy_trailer(CopyFormat format) { return format == CopyFormat::Binary ? "\377\377" : ""; }

CopyFormat copy_format(const Schema& stream, std::span<const PgType> types) {
  CopyFormat format = CopyFormat::Binary;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    const auto wire = wire_type(stream[i].type, types[i]);
    if (!wire) {
      throw failure(fmt::format("the column is {}, which can't go into the table's {}",
                                stream[i].type.to_string(), types[i].name))
          .in_column(stream[i].name)
          .with_hint("a \"cast\" or \"derive\" step can convert it");
    }
    const bool needs_parser = wire->kind() == Kind::Text && !types[i].is_text();
    if (needs_parser || wire->kind() == Kind::List) format = CopyFormat::Text;
  }
  return format;
}

CopyEncoder::CopyEncoder(const tables::Mapping& mapping, std::vector<PgType> types, MoneyStyle money)
    : types_(std::move(types)),
      clocks_(mapping.time_zone, mapping.staged_columns()),
      money_(std::move(money)),
      format_(copy_format(mapping.stream, types_)) {}

Column CopyEncoder::fit(const Column& column, std::size_t index, std::vector<Misfit>& misfits) const {
  return pg::fit(column, types_[index], {clocks_[index], money_}, misfits);
}

Column CopyEncoder::pack(const Chunk& fitted, tables::RowFaults& /*faults*/) const {
  return format_ == CopyFormat::Binary ? binary_rows(fitted, types_) : text_rows(fitted);
}

}  // namespace weir::pg
