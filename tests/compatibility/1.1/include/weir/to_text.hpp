// Values as text, for a destination that takes whatever columns come.
#pragma once

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <weir/fields.hpp>

namespace weir {

namespace detail {

inline std::string padded(std::string digits, std::size_t width) {
  return digits.insert(0, width - std::min(width, digits.size()), '0');
}

inline std::string decimal_text(Int128 value, int scale) {
  std::string digits;
  for (UInt128 left = value < 0 ? -static_cast<UInt128>(value) : value; left > 0; left /= 10)
    digits.insert(digits.begin(), static_cast<char>('0' + left % 10));
  digits = padded(digits, scale + 1);
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  return value < 0 ? "-" + digits : digits;
}

inline std::string float_text(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

inline std::string date_text(std::int64_t days) {
  // The calendar repeats every 400 years, and std::chrono::year has too few.
  constexpr std::int64_t era = 146'097;
  const std::chrono::year_month_day date(std::chrono::sys_days{std::chrono::days(days % era)});
  const std::int64_t year = static_cast<int>(date.year()) + days / era * 400;
  std::string sign;
  if (year < 0) sign = "-";
  if (year > 9999) sign = "+";
  return sign + padded(std::to_string(year < 0 ? -year : year), 4) + "-" +
         padded(std::to_string(static_cast<unsigned>(date.month())), 2) + "-" +
         padded(std::to_string(static_cast<unsigned>(date.day())), 2);
}

inline constexpr std::int64_t second = 1'000'000;
inline constexpr std::int64_t day = 86'400 * second;

inline std::string time_text(std::int64_t time, bool zoned) {
  const std::int64_t in_day = (time % day + day) % day;
  const auto two = [&](std::int64_t unit) { return padded(std::to_string(in_day / second / unit % 60), 2); };
  std::string fraction = "." + padded(std::to_string(in_day % second), 6);
  fraction.resize(fraction.find_last_not_of(".0") + 1);
  return date_text(time / day - (time % day < 0 ? 1 : 0)) + (zoned ? "T" : " ") + two(3600) + ":" + two(60) +
         ":" + two(1) + fraction + (zoned ? "Z" : "");
}

}  // namespace detail

/// Text that reads back as the same value: true, 19.90, 2025-03-04, 2025-03-04 12:34:56.5, and with a zone
/// 2025-03-04T12:34:56Z. A null gives nothing at all. Throws a mistake for binary, a list or a struct.
inline std::string to_text(Cell cell) {
  if (cell.is_null()) return "";
  switch (cell.type().kind()) {
    case Kind::Bool:
      return cell.get<Bool>() ? "true" : "false";
    case Kind::Int:
      return std::to_string(cell.get<Int>());
    case Kind::Float:
      return detail::float_text(cell.get<Float>());
    case Kind::Decimal:
      return detail::decimal_text(cell.get<Decimal>(), cell.type().scale());
    case Kind::Date:
      return detail::date_text(cell.get<Date>());
    case Kind::Timestamp:
      return detail::time_text(cell.get<Timestamp>(), false);
    case Kind::TimestampTz:
      return detail::time_text(cell.get<TimestampTz>(), true);
    case Kind::Text:
      return std::string(cell.get<Text>());
    case Kind::Json:
      return std::string(cell.get<Json>());
    default:
      throw mistake("a " + cell.type().to_string() + " can't be written as text here")
          .with_hint("a \"cast\" step above this one converts it");
  }
}

}  // namespace weir
