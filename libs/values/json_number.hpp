// JSON's spelling of numbers.
#pragma once

#include "values/number_text.hpp"

namespace weir {

/// As parse_numeral(), but refuses what JSON does: a plus, a needless zero, and a point without a digit on
/// each side. Inlined, it computes only what its caller looks at.
[[gnu::always_inline]] inline std::optional<Numeral> parse_json_number(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  std::uint64_t digits = 0;
  const auto read_digits = [&] {
    const char* const start = at;
    for (; at != end && *at >= '0' && *at <= '9'; ++at)
      digits = digits * 10 + static_cast<unsigned>(*at - '0');
    return std::string_view(start, static_cast<std::size_t>(at - start));
  };

  const bool negative = at != end && *at == '-';
  if (negative) ++at;
  const std::string_view whole = read_digits();
  if (whole.empty() || (whole.front() == '0' && whole.size() > 1)) return std::nullopt;
  const bool has_point = at != end && *at == '.';
  std::string_view fraction;
  if (has_point) {
    ++at;
    fraction = read_digits();
    if (fraction.empty()) return std::nullopt;
  }
  std::int64_t exponent = 0;
  if (at != end) {
    const auto with_exponent = parse_numeral(text);
    if (!with_exponent) return std::nullopt;
    exponent = with_exponent->exponent;
  }
  return Numeral{whole, fraction, digits, exponent, negative, has_point, at != end};
}

}  // namespace weir
