// JSON's spelling of numbers.
#pragma once

#include <limits>

#include "values/digits.hpp"
#include "values/number_text.hpp"

namespace weir {

/// A double keeps any number of this many digits.
inline constexpr std::size_t short_float_digits = std::numeric_limits<double>::digits10;

/// Whether a float holds it for sure, as its digits divided by a power of ten.
inline bool is_short(const Numeral& numeral) {
  return !numeral.has_exponent && numeral.whole.size() + numeral.fraction.size() <= short_float_digits;
}

/// A number with no exponent and at most eight characters after its sign.
struct SmallJsonNumber {
  std::uint32_t digits;  // Without the point.
  unsigned whole;        // The count of digits before the point, of which a lone 0 is none.
  unsigned scale;        // The count after it.
  bool negative;
};

/// Has no branch on the number's length, which nothing predicts. `text` is padded.
[[gnu::always_inline]] inline bool read_small_json_number(std::string_view text, SmallJsonNumber& number) {
  using digits::Word;
  number.negative = *text.data() == '-';
  const std::size_t length = text.size() - (number.negative ? 1 : 0);
  if (length - 1 >= sizeof(Word)) return false;

  // The number moves to the end of the word, so that zeros lead it.
  const Word start = digits::load(text.data() + (number.negative ? 1 : 0)) ^ digits::zeros;
  const Word word = start << (64 - 8 * length);
  const Word point = digits::strays(word) >> 7U;
  const unsigned has_point = point != 0 ? 1 : 0;
  const Word before = point - has_point;
  number.digits = digits::join((word & ~(before | point * 0xFF)) | ((word & before) << 8U));
  number.scale = static_cast<unsigned>(std::countl_zero(point | 1U)) / 8 * has_point;
  const auto whole = static_cast<unsigned>(length) - number.scale - has_point;
  const unsigned leading_zero = (start & 0xFFU) == 0 ? 1 : 0;
  number.whole = whole - leading_zero;

  const Word wrong_marks = (point & before) | ((word & point * 0xFF) ^ point * ('.' ^ '0')) | (point >> 56U);
  return wrong_marks == 0 && whole - 1 < (leading_zero != 0 ? 1 : sizeof(Word));
}

/// As parse_numeral(), but refuses what JSON does: a plus, a needless zero, and a point without a digit on
/// each side. `numeral` must be new. Inlined, it computes only what its caller looks at.
[[gnu::always_inline]] inline bool parse_json_number(std::string_view text, Numeral& numeral) {
  const char* at = text.data();
  const char* const end = at + text.size();
  std::uint64_t digits = 0;
  const auto read_digits = [&] {
    const char* const start = at;
    for (; at != end && *at >= '0' && *at <= '9'; ++at)
      digits = digits * 10 + static_cast<unsigned>(*at - '0');
    return std::string_view(start, static_cast<std::size_t>(at - start));
  };

  numeral.negative = at != end && *at == '-';
  if (numeral.negative) ++at;
  numeral.whole = read_digits();
  if (numeral.whole.empty() || (numeral.whole.front() == '0' && numeral.whole.size() > 1)) return false;
  numeral.has_point = at != end && *at == '.';
  if (numeral.has_point) {
    ++at;
    numeral.fraction = read_digits();
    if (numeral.fraction.empty()) return false;
  }
  numeral.digits = digits;
  if (at == end) return true;
  const auto with_exponent = parse_numeral(text);
  if (!with_exponent) return false;
  numeral.has_exponent = true;
  numeral.exponent = with_exponent->exponent;
  return true;
}

}  // namespace weir
