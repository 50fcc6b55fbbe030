#include "mysql/json_numbers.hpp"

#include <array>
#include <string>

#include "text/number_text.hpp"

namespace weir::my {
namespace {

/// As written, but for the point and the zeros before the first other digit.
std::string digits_of(const Numeral& numeral) {
  std::string digits = std::string(numeral.whole).append(numeral.fraction);
  return digits.erase(0, digits.find_first_not_of('0'));
}

std::string significant_digits_of(const Numeral& numeral) {
  std::string digits = digits_of(numeral);
  return digits.erase(digits.find_last_not_of('0') + 1);
}

bool is_whole_of_64_bits(std::string_view number) {
  if (number.find_first_of(".eE") != std::string_view::npos) return false;
  const auto whole = parse_decimal(number, max_precision, 0);
  return whole && *whole >= INT64_MIN && *whole <= UINT64_MAX;
}

/// The server shows a double by its shortest text, so 0.10000000000000001 would come back as 0.1.
bool is_shown_by_a_double(const Numeral& numeral) {
  const auto value = to_float(numeral);
  if (!value) return false;
  std::array<char, scalar_text_room> text;
  const auto shown = parse_numeral({text.data(), write_float(text.data(), *value)});
  return shown && significant_digits_of(*shown) == significant_digits_of(numeral);
}

/// A rough parser makes one double of the digits and another of a power of ten, and multiplies or divides.
/// That is sure to be right only where both are exact.
bool is_safe_from_a_rough_parser(const Numeral& numeral) {
  constexpr std::int64_t most_exact_digits = std::int64_t{1} << 53;
  constexpr std::int64_t most_exact_power = 22;
  const std::string digits = digits_of(numeral);
  if (digits.empty()) return true;
  const bool has_exact_digits = parse_int(digits).value_or(INT64_MAX) <= most_exact_digits;
  const std::int64_t power = numeral.exponent - std::ssize(numeral.fraction);
  return has_exact_digits && power >= -most_exact_power && power <= most_exact_power;
}

bool is_kept(std::string_view number, JsonNumbers kept) {
  if (is_whole_of_64_bits(number)) return true;
  const auto numeral = parse_numeral(number);
  if (!numeral || !is_shown_by_a_double(*numeral)) return false;
  return kept == JsonNumbers::NearestDouble || is_safe_from_a_rough_parser(*numeral);
}

}  // namespace

std::optional<std::string_view> first_number_at_risk(std::string_view json, JsonNumbers kept) {
  if (kept == JsonNumbers::AsWritten) return std::nullopt;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '\\') {
      ++at;
    } else if (json[at] == '"') {
      is_in_string = !is_in_string;
    } else if (!is_in_string && (json[at] == '-' || (json[at] >= '0' && json[at] <= '9'))) {
      const std::string_view number = json.substr(at, json.find_first_not_of("0123456789+-.eE", at) - at);
      if (!is_kept(number, kept)) return number;
      at += number.size() - 1;
    }
  }
  return std::nullopt;
}

}  // namespace weir::my
