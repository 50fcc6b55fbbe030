// The commonest numbers, read with one load and no loop.
#pragma once

#include "inference/spelling.hpp"
#include "values/digits.hpp"

namespace weir {

struct ShortNumber {
  digits::Word word = 0;  // Eight bytes of 0 to 9, without the point.
  unsigned whole = 0;     // The count of digits before the point, or 0 where this is no short number.
  unsigned scale = 0;     // The count after it.
  bool negative = false;

  explicit operator bool() const { return whole != 0; }
  std::int64_t digits() const {
    const std::int64_t size = digits::join(word);
    return negative ? -size : size;
  }
};

/// Reads up to eight digits and a point after an optional minus, but for 007, 7., .7 and -0. `cell` is
/// padded.
[[gnu::always_inline]] inline ShortNumber read_short_number(TextCell cell) {
  const bool negative = *cell.data() == '-';
  const char* const at = cell.data() + (negative ? 1 : 0);
  const std::size_t length = cell.size() - (negative ? 1 : 0);
  if (length - 1 >= sizeof(digits::Word)) return {};

  ShortNumber number{(digits::load(at) ^ digits::zeros) << (64 - 8 * length), static_cast<unsigned>(length),
                     0, negative};
  if (const digits::Word strays = digits::strays(number.word); strays != 0) {
    const digits::Word point = strays >> 7U;
    number.scale = static_cast<unsigned>(std::countl_zero(strays)) / 8;
    number.whole -= number.scale + 1;
    if ((strays & (strays - 1)) != 0 || number.scale == 0 || at[number.whole] != '.') return {};
    number.word = (number.word & -(point << 8U)) | ((number.word & (point - 1)) << 8U);
  }
  // Without short cuts, since signs and first digits come in no order that could be predicted.
  const auto both = [](bool a, bool b) { return static_cast<unsigned>(a) & static_cast<unsigned>(b); };
  if ((both(*at == '0', number.whole > 1) | both(negative, number.word == 0)) != 0) return {};
  return number;
}

}  // namespace weir
