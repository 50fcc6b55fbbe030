#include "tables/rounding.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace weir::tables {
namespace {

/// The double that is spelt as `value` is, with this many digits after the first or else with the fewest.
template <class... Precision>
double spelt_as(float value, Precision... precision) {
  std::array<char, scalar_text_room> text;
  const auto written = std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::scientific, precision...);
  double wide = 0;
  std::from_chars(text.data(), written.ptr, wide);
  return wide;
}

bool is_midway_to_neighbour(double digits, float value) {
  const float neighbour = std::nextafter(value, digits > value ? HUGE_VALF : -HUGE_VALF);
  return digits - value == neighbour - digits;
}

}  // namespace

double widen_real(float value) {
  if (!std::isfinite(value)) return value;
  const double shortest = spelt_as(value);
  // The server takes more digits where only the rule for ties would read the fewest back. That needs a large
  // number.
  if (std::abs(value) < 0x1p24F || !is_midway_to_neighbour(shortest, value)) return shortest;
  for (int precision = 0;; ++precision) {
    const double wide = spelt_as(value, precision);
    if (static_cast<float>(wide) == value && !is_midway_to_neighbour(wide, value)) return wide;
  }
}

bool fits_real(double value) {
  if (!std::isfinite(value)) return true;
  if (std::abs(value) >= 0x1.ffffffp127) return false;
  const auto narrow = static_cast<float>(value);
  return narrow == value || spelt_as(narrow) == value || widen_real(narrow) == value;
}

bool has_fraction_within(std::string_view text, std::size_t digits) {
  for (std::size_t point = text.find('.'); point != std::string_view::npos;
       point = text.find('.', point + 1)) {
    std::string_view fraction = text.substr(point + 1);
    fraction = fraction.substr(0, fraction.find_first_not_of("0123456789"));
    if (fraction.find_last_not_of('0') + 1 > digits) return false;
  }
  return true;
}

bool has_scale_within(const Numeral& numeral, int scale) {
  const std::string digits = std::string(numeral.whole).append(numeral.fraction);
  const auto significant = static_cast<std::int64_t>(digits.find_last_not_of('0') + 1);
  return significant == 0 || significant - std::ssize(numeral.whole) - numeral.exponent <= scale;
}

std::int64_t digits_before_point(const Numeral& numeral) {
  const std::size_t first = std::string(numeral.whole).append(numeral.fraction).find_first_not_of('0');
  if (first == std::string::npos) return INT64_MIN;
  return std::ssize(numeral.whole) + numeral.exponent - static_cast<std::int64_t>(first);
}

}  // namespace weir::tables
