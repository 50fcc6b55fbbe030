#include "postgres/binary_rows.hpp"

#include <algorithm>
#include <bit>

#include "postgres/copy_rows.hpp"
#include "postgres/decode.hpp"
#include "postgres/literals.hpp"
#include "tables/raw_fields.hpp"
#include "tables/rounding.hpp"
#include "text/number_text.hpp"
#include "text/pieces.hpp"
#include "text/time_text.hpp"
#include "text/value_text.hpp"

namespace weir::pg {
namespace {

constexpr std::int64_t micros_to_2000 = std::int64_t{days_to_2000} * micros_per_day;

[[noreturn]] void fail_to_read() {
  throw failure("PostgreSQL sent a row that is not in COPY's binary format");
}

/// Takes a number off the front of `bytes`.
template <class Number>
Number take(std::string_view& bytes) {
  if (bytes.size() < sizeof(Number)) fail_to_read();
  std::make_unsigned_t<Number> bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  bytes.remove_prefix(sizeof bits);
  return static_cast<Number>(swap_big_endian(bits));
}

[[gnu::always_inline]] inline std::optional<std::string_view> take_field(std::string_view& row) {
  const auto length = take<std::int32_t>(row);
  if (length < 0) return std::nullopt;
  if (std::cmp_greater(length, row.size())) fail_to_read();
  const std::string_view field(row.data(), length);
  row.remove_prefix(length);
  return field;
}

/// See put_numeric() in copy_rows.cpp.
struct Numeric {
  static constexpr std::uint16_t negative = 0x4000, infinity = 0xD000, minus_infinity = 0xF000;

  explicit Numeric(std::string_view bytes)
      : count(take<std::int16_t>(bytes)),
        weight(take<std::int16_t>(bytes)),
        sign(take<std::uint16_t>(bytes)),
        scale(take<std::int16_t>(bytes)),
        groups(bytes) {}

  bool is_finite() const { return sign == 0 || sign == negative; }

  /// Those that are not sent are zeros.
  unsigned group(int index) const {
    if (index < 0 || index >= count) return 0;
    std::string_view rest = groups.substr(std::min(2 * static_cast<std::size_t>(index), groups.size()));
    return take<std::uint16_t>(rest);
  }

  int count;
  int weight;
  std::uint16_t sign;
  int scale;
  std::string_view groups;
};

/// As the server writes it.
void write_numeric(Buffer& out, std::string_view bytes) {
  const Numeric number(bytes);
  if (!number.is_finite()) {
    if (number.sign == Numeric::minus_infinity) out.push('-');
    out.append(number.sign == Numeric::infinity || number.sign == Numeric::minus_infinity ? "Infinity"
                                                                                          : "NaN");
    return;
  }
  const auto write_group = [&](int index) {
    const unsigned group = number.group(index);
    const auto digit = [](unsigned value) { return static_cast<char>('0' + value % 10); };
    out.push(std::array{digit(group / 1000), digit(group / 100), digit(group / 10), digit(group)});
  };

  if (number.sign == Numeric::negative) out.push('-');
  out.set_end(write_int(out.room(scalar_text_room), number.weight < 0 ? 0 : number.group(0)));
  for (int index = 1; index <= number.weight; ++index) write_group(index);
  if (number.scale <= 0) return;
  out.push('.');
  const std::size_t end = out.size() + number.scale;
  for (int index = number.weight + 1; out.size() < end; ++index) write_group(index);
  out.resize(end);
}

/// Nothing for NaN, which is all that a column with a scale has besides numbers.
std::optional<Int128> read_numeric(std::string_view bytes, int scale) {
  const Numeric number(bytes);
  if (!number.is_finite()) return std::nullopt;
  UInt128 digits = 0;
  int places_left = 4 * (number.weight + 1) + scale;
  for (int i = 0; i < number.count && places_left > 0; ++i) {
    constexpr std::array<std::uint16_t, 5> tens{1, 10, 100, 1000, 10'000};
    const int places = std::min(places_left, 4);
    digits = digits * tens[places] + number.group(i) / tens[4 - places];
    places_left -= places;
  }
  if (digits != 0 && places_left > max_precision) fail_to_read();
  if (digits != 0 && places_left > 0) digits *= power_of_ten(places_left);
  return static_cast<Int128>(number.sign == Numeric::negative ? -digits : digits);
}

/// Nothing for an infinity, which is the least or the greatest number, or for what is past weir's range.
template <class Number>
std::optional<Number> since_1970(Number since_2000, Number shift) {
  constexpr auto most = std::numeric_limits<Number>::max();
  if (since_2000 == std::numeric_limits<Number>::min() || since_2000 >= most - shift) return std::nullopt;
  return since_2000 + shift;
}

/// Gives false if the value doesn't fit.
[[gnu::always_inline]] inline bool append_field(Builder& out, unsigned form, std::string_view bytes) {
  switch (form) {
    case oid::boolean:
      out.append<Bool>(bytes == "\1");
      return true;
    case oid::int2:
      out.append<Int>(take<std::int16_t>(bytes));
      return true;
    case oid::int4:
      out.append<Int>(take<std::int32_t>(bytes));
      return true;
    case oid::int8:
      out.append<Int>(take<std::int64_t>(bytes));
      return true;
    case oid::float4:
      out.append<Float>(tables::widen_real(std::bit_cast<float>(take<std::uint32_t>(bytes))));
      return true;
    case oid::float8:
      out.append<Float>(std::bit_cast<double>(take<std::uint64_t>(bytes)));
      return true;
    case oid::numeric:
      if (out.type().kind() == Kind::Text) {
        write_numeric(out.bytes(), bytes);
        out.end_bytes();
        return true;
      }
      return append_if<Decimal>(out, read_numeric(bytes, out.type().scale()));
    case oid::date:
      return append_if<Date>(out, since_1970<std::int32_t>(take<std::int32_t>(bytes), days_to_2000));
    case oid::timestamp:
    case oid::timestamptz:
      return append_if<Timestamp>(out, since_1970(take<std::int64_t>(bytes), micros_to_2000));
    case 0:
      return append_decoded(out, bytes);
    default:
      out.append<Binary>(bytes);
      return true;
  }
}

/// The text of a value that append_field() has refused.
std::string misfit_text(unsigned form, std::string_view bytes) {
  if (form == 0) return std::string(bytes);
  if (form == oid::numeric) return "NaN";
  if (bytes.starts_with('\x80')) return "-infinity";
  if (form == oid::date) return "infinity";
  const auto micros = take<std::int64_t>(bytes);
  if (micros == INT64_MAX) return "infinity";

  std::array<char, scalar_text_room> text;
  const auto days = static_cast<std::int32_t>(micros / micros_per_day + days_to_2000);
  std::string date(text.data(), write_date(text.data(), days));
  const std::string_view at_epoch(text.data(), write_timestamp(text.data(), micros % micros_per_day));
  return date.append(at_epoch.substr(std::string_view("1970-01-01").size()));
}

}  // namespace

bool has_binary_form(const PgType& type, const Type& into) {
  if (type.is_text() || (type.oid == oid::numeric && type.modifier < 0)) return true;
  const bool is_scalar = !type.element && !type.is_json();
  return is_scalar && into.kind() != Kind::Text;
}

std::string_view row_in_message(std::string_view message, bool is_first) {
  if (is_first) {
    const std::string_view header = copy_header(CopyFormat::Binary);
    if (!message.starts_with(header)) fail_to_read();
    message.remove_prefix(header.size());
  }
  return message == copy_trailer(CopyFormat::Binary) ? "" : message;
}

BinaryRows::BinaryRows(const Schema& schema, std::span<const PgType> types, const Needs& needs)
    : schema_(schema), needs_(needs) {
  for (std::size_t i = 0; i < schema.size(); ++i)
    forms_.push_back(has_binary_form(types[i], schema[i].type) ? types[i].oid : 0);
}

tables::Decoded BinaryRows::decode(const tables::RawRows& rows) const {
  tables::Decoded decoded{{rows.size(), {}}, {}};
  std::vector<std::string_view> rests;
  rests.reserve(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    rests.push_back(rows.from(row).substr(sizeof(std::int16_t)));

  for (std::size_t i = 0; i < schema_.size(); ++i) {
    Builder builder(schema_[i].type);
    builder.reserve(rows.size(), schema_[i].type.has_bytes() ? rows.bytes.size() / schema_.size() : 0);
    for (std::size_t row = 0; row < rests.size(); ++row) {
      const auto field = take_field(rests[row]);
      const bool is_wanted = field && needs_[i].use != Use::None;
      if (is_wanted && append_field(builder, forms_[i], *field)) continue;
      builder.truncate(row);
      builder.append_null();
      if (field && needs_[i].use == Use::Used)
        decoded.faults.add(row, i, misfit(misfit_text(forms_[i], *field), schema_[i]));
    }
    decoded.chunk.columns.push_back(builder.finish());
  }
  return decoded;
}

std::string BinaryRows::show(std::string_view row) const {
  row.remove_prefix(sizeof(std::int16_t));
  TextList texts;
  for (std::size_t i = 0; i < schema_.size(); ++i) {
    const auto field = take_field(row);
    Builder value(schema_[i].type);
    if (!field) {
      texts.emplace_back("\\N");
    } else if (forms_[i] != 0 && append_field(value, forms_[i], *field)) {
      Buffer text;
      write_literal(text, value.finish(), 0);
      texts.emplace_back(text.view());
    } else {
      texts.push_back(misfit_text(forms_[i], *field));
    }
  }
  return joined(texts, "\t");
}

}  // namespace weir::pg
