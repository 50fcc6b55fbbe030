#include "mysql/fit.hpp"

#include <array>
#include <cmath>

#include "convert/decimals.hpp"
#include "tables/codes.hpp"
#include "tables/rounding.hpp"
#include "text/characters.hpp"
#include "text/pieces.hpp"
#include "text/time_text.hpp"

namespace weir::my {
namespace {

using Misfits = std::vector<Misfit>;

constexpr int micro_digits = 6;
constexpr std::int64_t first_day = -719'528;  // 0000-01-01
constexpr std::int64_t last_day = 2'932'896;  // 9999-12-31

bool fits_whole(Int128 value, const ColumnType& to) {
  if (to.family == Family::Year) return value == 0 || (value >= 1901 && value <= 2155);
  const Int128 count = Int128{1} << to.bits;
  const Int128 least = to.is_unsigned ? 0 : -count / 2;
  return value >= least && value < least + count;
}

bool fits_scale(std::string_view number, const ColumnType& to) {
  const auto numeral = parse_numeral(number);
  return numeral && tables::has_scale_within(*numeral, to.scale.value_or(0));
}

bool fits_float(double value, const ColumnType& to) {
  if (!std::isfinite(value)) return false;
  if (to.family == Family::Float && !tables::fits_real(value)) return false;
  std::array<char, scalar_text_room> text;
  return !to.scale || fits_scale({text.data(), write_float(text.data(), value)}, to);
}

bool fits_length(std::string_view text, const ColumnType& to) {
  const auto most = static_cast<std::size_t>(to.size.value_or(INT32_MAX));
  if (to.family == Family::Char && text.ends_with(' ')) return false;
  return text.size() <= most || count_characters(text) <= most;
}

/// The catalog shows a character of four bytes as a question mark.
bool is_member(std::string_view text, const ColumnType& to) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = pop_first_character(text);
    shown += character.size() == 4 ? "?" : character;
  }
  return std::ranges::find(to.members, shown) != to.members.end();
}

bool fits_set(std::string_view text, const ColumnType& to) {
  return text.empty() ||
         std::ranges::all_of(split_at(',', text), [&](const auto& one) { return is_member(one, to); });
}

/// The server would also read 1234 as 00:12:34, and drop a date before a time.
bool fits_time(std::string_view text, const ColumnType& to) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t colon = text.find(':');
  const bool is_clock =
      colon > 0 && colon <= 3 && text.find_first_not_of("0123456789:.") == std::string_view::npos;
  return is_clock && tables::has_fraction_within(text, to.size.value_or(0));
}

void check_json_numbers(const Column& column, JsonNumbers kept, Misfits& misfits) {
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) continue;
    const auto number = first_number_at_risk(column.get<Json>(row), kept);
    if (!number) continue;
    misfits.push_back(
        {row, "this server's json may change the number " + quote(*number) + "; a longtext would keep it"});
  }
}

void check_bytes(const Column& column, const Target& target, Misfits& misfits) {
  const ColumnType& to = target.type;
  const auto check = [&](bool (*fits)(std::string_view, const ColumnType&)) {
    tables::require<Text>(column, to.name, misfits, [&](std::string_view text) { return fits(text, to); });
  };
  if (to.family == Family::Decimal) check(fits_scale);
  if (to.family == Family::Char || (to.family == Family::Text && to.size)) check(fits_length);
  if (to.family == Family::Enum) check(is_member);
  if (to.family == Family::Set) check(fits_set);
  if (to.family == Family::Time) check(fits_time);
  if (to.family == Family::FixedBinary) {
    check([](std::string_view bytes, const ColumnType& type) { return std::ssize(bytes) == type.size; });
  }
  if (to.family == Family::Json) check_json_numbers(column, target.json_numbers, misfits);
}

void check_moments(const Column& column, const Target& target, Misfits& misfits) {
  const ColumnType& to = target.type;
  const auto step = static_cast<std::int64_t>(power_of_ten(micro_digits - to.size.value_or(0)));
  tables::require<Timestamp>(column, to.name, misfits, [&](std::int64_t micros) {
    return micros >= first_day * micros_per_day && micros < (last_day + 1) * micros_per_day &&
           micros % step == 0;
  });
  if (to.family != Family::Timestamp) return;
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    const std::int64_t second = column.is_null(row) ? 1 : column.get<Timestamp>(row) / micros_per_second;
    if (second >= 1 && second <= target.last_second) continue;
    misfits.push_back({row, show_value(column, row) +
                                " is beyond the years of MySQL's timestamp; a datetime would hold it"});
  }
}

void check_limits(const Column& column, const Target& target, Misfits& misfits) {
  const ColumnType& to = target.type;
  const auto is_in_range = [&](Int128 value) { return fits_whole(value, to); };
  if (column.type().has_bytes()) {
    check_bytes(column, target, misfits);
  } else if (column.kind() == Kind::Int) {
    tables::require<Int>(column, to.name, misfits, is_in_range);
  } else if (column.kind() == Kind::Float) {
    tables::require<Float>(column, to.name, misfits, [&](double value) { return fits_float(value, to); });
  } else if (column.kind() == Kind::Date) {
    tables::require<Date>(column, to.name, misfits,
                          [](std::int32_t day) { return day >= first_day && day <= last_day; });
  } else if (column.kind() != Kind::Decimal) {
    check_moments(column, target, misfits);
  } else if (to.family != Family::Decimal) {
    tables::require<Decimal>(column, to.name, misfits, is_in_range);
  }
}

void refuse_nulls(const Column& column, Misfits& misfits) {
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row))
      misfits.push_back({row, "the value is null, and the server would put one of its own there"});
  }
}

Column converted(const Column& column, const ColumnType& to, const WallClock& clock, Misfits& misfits) {
  if (to.natural().kind() == Kind::TimestampTz) return clock.instants(column, misfits);
  if (to.family == Family::Json && column.kind() == Kind::Text) return tables::as_json(column, misfits);
  return convert(column, to.natural(), misfits);
}

}  // namespace

bool can_fit(const Type& from, const ColumnType& to) {
  if (to.family == Family::Decimal) return can_convert(from, Kind::Int);
  return can_convert(from, to.natural());
}

Column fit(const Column& column, const Target& to, const WallClock& clock, Misfits& misfits) {
  if (to.type.is_number() && column.type().has_bytes()) tables::refuse_codes(column, misfits);
  const Column sent = converted(column, to.type, clock, misfits);
  check_limits(sent, to, misfits);
  if (to.replaces_null) refuse_nulls(sent, misfits);
  return sent.kind() == Kind::TimestampTz ? convert(sent, Kind::Timestamp, misfits) : sent;
}

}  // namespace weir::my
