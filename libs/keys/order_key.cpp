#include "keys/order_key.hpp"

#include <bit>
#include <cmath>

#include "exact/exact_text.hpp"

namespace weir {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

void append_signed(Buffer& key, std::int64_t number) {
  append_in_order(key, static_cast<std::uint64_t>(number) ^ sign_bit);
}

void append_wide(Buffer& key, Int128 number) {
  append_signed(key, static_cast<std::int64_t>(number >> 64));
  append_in_order(key, static_cast<std::uint64_t>(number));
}

void append_float(Buffer& key, double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number == 0 ? 0.0 : number);
  if (std::isnan(number)) {
    append_in_order(key, UINT64_MAX);
  } else {
    append_in_order(key, (bits & sign_bit) != 0 ? ~bits : bits | sign_bit);
  }
}

/// Two zeros end it, so a zero within it is followed by a one.
void append_ended(Buffer& key, std::string_view bytes) {
  for (auto zero = bytes.find('\0'); zero != std::string_view::npos; zero = bytes.find('\0')) {
    key.append(bytes.substr(0, zero + 1));
    key.push('\1');
    bytes.remove_prefix(zero + 1);
  }
  key.append(bytes);
  key.push(std::uint16_t{0});
}

void invert_from(Buffer& key, std::size_t start) {
  for (char& byte : std::span(key.data() + start, key.size() - start)) byte = static_cast<char>(~byte);
}

/// Its rank; then how many digits it has before the point, and all its digits.
void append_long_number(Buffer& key, const LongNumber& number) {
  enum Rank : std::uint8_t { MinusInfinity, Negative, NotNegative, Infinity, NotANumber };
  std::string digits = number.shortest().to_string();
  if (!number.is_finite()) {
    const Rank infinite = digits.starts_with('-') ? MinusInfinity : Infinity;
    key.push(std::isnan(number.nearest_float()) ? NotANumber : infinite);
    return;
  }
  const bool is_negative = digits.starts_with('-');
  key.push(is_negative ? Negative : NotNegative);
  const std::size_t start = key.size();
  if (is_negative) digits.erase(0, 1);
  append_in_order(key, std::min(digits.find('.'), digits.size()));
  append_ended(key, digits);
  if (is_negative) invert_from(key, start);
}

/// As order_exact_texts(): what spells no value comes last.
void append_exact(Buffer& key, Meaning meaning, std::string_view text) {
  const auto number = meaning == Meaning::Number ? read_number(text) : std::nullopt;
  const auto nanos = meaning == Meaning::Number ? std::nullopt : read_nanos(meaning, text);
  key.push(!number && !nanos);
  if (number) {
    append_long_number(key, *number);
  } else if (nanos) {
    append_wide(key, *nanos);
  } else {
    append_ended(key, text);
  }
}

void append_value(Buffer& key, const Column& column, std::size_t row) {
  constexpr int digits_in_64_bits = 18;
  switch (column.kind()) {
    case Kind::Bool:
      return key.push(column.get<Bool>(row));
    case Kind::Int:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return append_signed(key, column.get<Int>(row));
    case Kind::Date:
      return append_signed(key, column.get<Date>(row));
    case Kind::Float:
      return append_float(key, column.get<Float>(row));
    case Kind::Decimal:
      if (column.type().precision() > digits_in_64_bits) return append_wide(key, column.get<Decimal>(row));
      return append_signed(key, static_cast<std::int64_t>(column.get<Decimal>(row)));
    case Kind::List:
      for (auto [i, end] = column.range(row); i < end; ++i) append_order_key(key, column.elements(), i);
      return key.push('\0');  // Below the mark that starts any element.
    case Kind::Struct:
      for (const Column& field : column.children()) append_order_key(key, field, row);
      return;
    default:
      if (is_exact_text(column.type()))
        return append_exact(key, meaning_of(column.type()), column.get<Text>(row));
      return append_ended(key, column.get<Binary>(row));
  }
}

}  // namespace

void append_order_key(Buffer& key, const Column& column, std::size_t row, Direction direction) {
  enum Mark : std::uint8_t { NullFirst, Value, NullLast };
  if (column.is_null(row)) {
    key.push(direction.has_nulls_first ? NullFirst : NullLast);
    return;
  }
  key.push(Value);
  const std::size_t start = key.size();
  append_value(key, column, row);
  if (direction.is_descending) invert_from(key, start);
}

}  // namespace weir
