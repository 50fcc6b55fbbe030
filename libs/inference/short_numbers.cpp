// Each lane holds one cell's eight bytes, as a digits::Word does.
#include "inference/short_numbers.hpp"

#include "values/digits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inference/short_numbers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {

// With fewer than four lanes, or no shift by lane, a cell at a time is as fast.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<std::int64_t>;
using Lanes = hn::Vec<Tag>;

HWY_INLINE Lanes all(std::uint64_t word) { return hn::Set(Tag(), static_cast<std::int64_t>(word)); }

/// As digits::join().
HWY_INLINE Lanes join(Lanes words) {
  const hn::Repartition<std::uint16_t, Tag> pairs;
  const hn::Repartition<std::uint32_t, Tag> fours;
  const auto twos = hn::ShiftRight<8>(hn::BitCast(pairs, words) * hn::Set(pairs, (10U << 8U) + 1));
  const auto halves = hn::ShiftRight<16>(hn::BitCast(fours, twos) * hn::Set(fours, (100U << 16U) + 1));
  const auto high = hn::MulEven(halves, hn::Set(fours, 10000));
  return hn::BitCast(Tag(), high + hn::ShiftRight<32>(hn::BitCast(hn::RebindToUnsigned<Tag>(), halves)));
}

}  // namespace

void read_short_numbers(Cells cells, unsigned scale, ShortNumbers& numbers) {
  if (scale > 6) return;
  alignas(64) std::array<std::int64_t, ShortNumbers::most> sizes;
  static constexpr std::array<char, sizeof(digits::Word)> nothing{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const char* const at = is_null(cells[i]) ? nothing.data() : cells[i].data();
    numbers.digits[i] = static_cast<std::int64_t>(digits::load(at));
    sizes[i] = static_cast<std::int64_t>(cells[i].size());
  }
  for (std::size_t i = cells.size(); i < ShortNumbers::most; ++i) numbers.digits[i] = sizes[i] = 0;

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
    const Lanes size = hn::Load(Tag(), &sizes[i]);
    Lanes words = hn::Load(Tag(), &numbers.digits[i]) ^ all(digits::zeros);
    const auto negative = (words & byte) == all('-' ^ '0');
    words = hn::IfThenElse(negative, hn::ShiftRight<8>(words), words);
    const Lanes length = size + hn::VecFromMask(Tag(), negative);
    const auto padded = hn::And((words & byte) == zero, length > least_length);

    words = (words << (hn::ShiftLeft<3>(zero - length) & all(63))) ^ point_mark;
    const Lanes strays = ((words | (words + all(digits::repeat(0x76)))) & all(digits::repeat('\x80')));
    const Lanes value = join(hn::AndNot(before_point, words) | hn::ShiftLeft<8>(words & before_point));
    const auto wrong =
        hn::Or(hn::Or(length<least_length, size> all(8)), hn::Or(padded, hn::And(negative, value == zero)));
    const auto right = hn::AndNot(wrong, (strays | (words & point_byte)) == zero);

    hn::Store(hn::IfThenElse(negative, zero - value, value), Tag(), &numbers.digits[i]);
    largest = hn::Max(largest, hn::IfThenElseZero(right, value));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Tag(), right, reinterpret_cast<std::uint8_t*>(&bits));
    read |= bits << i;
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

ShortNumbers::ShortNumbers(Cells cells, unsigned scale)
    : others(cells.size() == most ? ~std::uint64_t{0} : (std::uint64_t{1} << cells.size()) - 1) {
  HWY_DYNAMIC_DISPATCH(read_short_numbers)(cells, scale, *this);
}

}  // namespace weir
#endif
