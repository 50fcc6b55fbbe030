#include "inference/short_numbers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inference/short_numbers.cpp"
#include <hwy/foreach_target.h>

#include "inference/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {

#if WEIR_HAS_LANES
void read_short_numbers(Cells cells, unsigned scale, ShortNumbers& numbers) {
  if (scale > 6) return;
  const Spread<1> spread(cells);

  // Once a number is moved to the end of its lane, its point has a fixed place.
  const digits::Word point = scale == 0 ? 0 : digits::Word{1} << (56 - 8 * scale);
  const Lanes point_mark = all(point * ('.' ^ '0'));
  const Lanes point_byte = all(point * 0xFF);
  const Lanes before_point = all(scale == 0 ? 0 : point - 1);
  const Lanes least_length = all(scale == 0 ? 1 : scale + 2);
  const Lanes byte = all(0xFF);
  const Lanes zero = all(0);
  Lanes largest = zero;
  std::uint64_t read = 0;
  for (std::size_t i = 0; i < ShortNumbers::most; i += hn::Lanes(Tag())) {
    const Lanes size = spread.sizes(i);
    Lanes words = spread.words(i, 0) ^ all(digits::zeros);
    const auto negative = (words & byte) == all('-' ^ '0');
    words = hn::IfThenElse(negative, hn::ShiftRight<8>(words), words);
    const Lanes length = size + hn::VecFromMask(Tag(), negative);
    const auto padded = hn::And((words & byte) == zero, length > least_length);

    words = (words << (hn::ShiftLeft<3>(zero - length) & all(63))) ^ point_mark;
    const Lanes value = join(hn::AndNot(before_point, words) | hn::ShiftLeft<8>(words & before_point));
    const auto wrong = hn::Or(hn::Or(hn::Lt(length, least_length), hn::Gt(size, all(8))),
                              hn::Or(padded, hn::And(negative, value == zero)));
    const auto right = hn::AndNot(wrong, (strays(words) | (words & point_byte)) == zero);

    hn::Store(hn::IfThenElse(negative, zero - value, value), Tag(), &numbers.digits[i]);
    largest = hn::Max(largest, hn::IfThenElseZero(right, value));
    read |= bits_of(right) << i;
  }
  numbers.others &= ~read;
  numbers.largest = hn::GetLane(hn::MaxOfLanes(Tag(), largest));
}
#else
void read_short_numbers(Cells /*cells*/, unsigned /*scale*/, ShortNumbers& /*numbers*/) {}
#endif

}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(read_short_numbers);

ShortNumbers::ShortNumbers(Cells cells, unsigned scale) : CellBatch(cells) {
  HWY_DYNAMIC_DISPATCH(read_short_numbers)(cells, scale, *this);
}

}  // namespace weir
#endif
