// The sign and the point become leading zeros, and then the digits move to the end of three words.
#include "inference/plain_numbers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inference/plain_numbers.cpp"
#include <hwy/foreach_target.h>

#include "inference/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {

#if WEIR_HAS_LANES
namespace {

/// The count of bytes that have all their bits, where the rest have none.
HWY_INLINE Lanes count_bytes(Lanes masks) {
  const hn::Repartition<std::uint8_t, Tag> bytes;
  return hn::BitCast(Tag(), hn::SumsOf8(hn::BitCast(bytes, masks & all(digits::repeat(1)))));
}

/// Reads the first `size` bytes of three words as digits. `wrong` gets bits where they aren't, or are too
/// many.
HWY_INLINE Lanes read_digits(Lanes first, Lanes second, Lanes third, Lanes size, Lanes& wrong) {
  const auto has_two = size > all(8);
  const auto has_three = size > all(16);
  Lanes high = hn::IfThenElseZero(has_three, first);
  Lanes middle = hn::IfThenElse(has_three, second, hn::IfThenElseZero(has_two, first));
  Lanes low = hn::IfThenElse(has_three, third, hn::IfThenElse(has_two, second, first));

  const Lanes up = hn::ShiftLeft<3>(all(0) - size) & all(63);
  const Lanes down = all(63) - up;  // And one more, as no shift may be by 64.
  low = (low << up) | shift_down(shift_down(middle, down), all(1));
  middle = (middle << up) | shift_down(shift_down(high, down), all(1));
  high = high << up;

  constexpr std::int32_t five_to_the_8 = 390'625;
  constexpr digits::Word beyond_18_digits = 0xFFFF'FFFF'FFFF;
  wrong = wrong | strays(low) | strays(middle) | strays(high) | (high & all(beyond_18_digits));
  return hn::ShiftLeft<16>(times(times(join(high), five_to_the_8), five_to_the_8)) +
         times(join(middle), digits::tens[8]) + join(low);
}

}  // namespace

void read_plain_numbers(PlainNumbers& numbers) {
  constexpr int longest = 20;
  const Spread<3> spread(numbers.cells);
  const Lanes zero = all(0);
  std::uint64_t read = 0;
  for (std::size_t i = 0; i < CellBatch::most; i += hn::Lanes(Tag())) {
    const auto word = [&](std::size_t index) HWY_ATTR { return spread.words(i, index) ^ all(digits::zeros); };
    const Lanes size = spread.sizes(i);
    const auto negative = (word(0) & all(0xFF)) == all('-' ^ '0');
    const Lanes sign = hn::IfThenElseZero(negative, all(1));
    Lanes first = word(0) ^ hn::IfThenElseZero(negative, all('-' ^ '0'));
    const auto starts_with_zero = (shift_down(first, hn::ShiftLeft<3>(sign)) & all(0xFF)) == zero;

    // Only a point in the first word is found. A later one is a stray.
    const Lanes marks = strays(first);
    const Lanes mark = shift_down(marks & (zero - marks), all(7));
    const Lanes before = mark - all(1);
    const Lanes mark_byte = hn::ShiftLeft<8>(mark) - mark;
    const auto has_point = hn::AndNot(marks == zero, count_bytes(before) < size);
    const Lanes end_of_whole = hn::IfThenElse(has_point, count_bytes(before), size);
    Lanes wrong = hn::IfThenElseZero(has_point, (first ^ all(digits::repeat('.' ^ '0'))) & mark_byte);
    first = hn::IfThenElse(has_point,
                           hn::AndNot(before | mark_byte, first) | hn::ShiftLeft<8>(first & before), first);
    const Lanes value = read_digits(first, word(1), word(2), size, wrong);

    const Lanes whole = end_of_whole - sign;
    const Lanes scale = hn::IfThenElseZero(has_point, size - end_of_whole - all(1));
    const auto misspelt =
        hn::Or(hn::Or(whole == zero, hn::And(has_point, scale == zero)),
               hn::Or(hn::And(starts_with_zero, whole > all(1)), hn::And(negative, value == zero)));
    const auto right = hn::AndNot(hn::Or(misspelt, size - sign > all(longest)), wrong == zero);

    hn::Store(value, Tag(), &numbers.digits[i]);
    hn::Store(whole + hn::VecFromMask(Tag(), starts_with_zero), Tag(), &numbers.wholes[i]);
    hn::Store(scale, Tag(), &numbers.scales[i]);
    numbers.negatives |= bits_of(negative) << i;
    read |= bits_of(right) << i;
  }
  numbers.others &= ~read;
}
#else
void read_plain_numbers(PlainNumbers& /*numbers*/) {}
#endif

}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(read_plain_numbers);

PlainNumbers::PlainNumbers(Cells some, std::uint64_t wanted) : CellBatch(some), cells(some) {
  if (std::cmp_greater(std::popcount(wanted), most / 4)) HWY_DYNAMIC_DISPATCH(read_plain_numbers)(*this);
}

}  // namespace weir
#endif
