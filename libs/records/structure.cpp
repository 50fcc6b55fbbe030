#include "records/structure.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "records/structure.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::json::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each byte of a stretch, the first byte's the lowest.
using Bits = std::uint64_t;
constexpr std::size_t stretch = 64;

/// The bytes that are `wanted` once the bits of `ignored` are set in them.
HWY_INLINE Bits find(const char* bytes, std::uint8_t wanted, std::uint8_t ignored = 0) {
  const hn::CappedTag<std::uint8_t, stretch> tag;
  Bits found = 0;
  for (std::size_t i = 0; i < stretch; i += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes) + i);
    Bits part = 0;
    hn::StoreMaskBits(tag, hn::Eq(hn::Or(some, hn::Set(tag, ignored)), hn::Set(tag, wanted)),
                      reinterpret_cast<std::uint8_t*>(&part));
    found |= part << i;
  }
  return found;
}

HWY_INLINE Bits first_bits(std::size_t count) { return count >= stretch ? ~Bits{0} : (Bits{1} << count) - 1; }

// In these three, `carry` is what the next stretch must know of this one. It starts as 0.

/// The first byte of each line end.
HWY_INLINE Bits line_ends(const char* bytes, Bits& carry) {
  const Bits returns = find(bytes, '\r');
  const Bits ends = returns | (find(bytes, '\n') & ~(returns << 1U | carry));
  carry = returns >> 63U;
  return ends;
}

/// The bytes that a backslash escapes.
HWY_INLINE Bits escaped(const char* bytes, Bits& carry) {
  Bits found = carry;
  carry = 0;
  for (Bits slashes = find(bytes, '\\') & ~found; slashes != 0; slashes &= ~found) {
    const Bits slash = slashes & -slashes;
    slashes ^= slash;
    found |= slash << 1U;
    carry = slash >> 63U;
  }
  return found;
}

/// The bytes that follow an odd count of quotes.
HWY_INLINE Bits in_strings(Bits quotes, Bits& carry) {
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < stretch; shift *= 2) quotes ^= quotes << shift;
  quotes ^= carry;
  carry = -(quotes >> 63U);
  return quotes;
}

/// Gives a size of 0 where the container doesn't end.
Extent container_extent(std::string_view text) {
  constexpr std::uint8_t square_to_curly = '[' ^ '{';
  Bits line_carry = 0;
  Bits escape_carry = 0;
  Bits string_carry = 0;
  std::size_t depth = 0;
  std::uint64_t lines = 0;
  for (std::size_t at = 0; at < text.size(); at += stretch) {
    const char* bytes = text.data() + at;
    const Bits quotes = find(bytes, '"') & ~escaped(bytes, escape_carry);
    const Bits outside = ~in_strings(quotes, string_carry) & first_bits(text.size() - at);
    const Bits opens = find(bytes, '{', square_to_curly) & outside;
    const Bits closes = find(bytes, '}', square_to_curly) & outside;
    const Bits ends = line_ends(bytes, line_carry);
    std::size_t closed = 0;
    for (Bits left = closes; left != 0; left &= left - 1) {
      const Bits so_far = left ^ (left - 1);
      ++closed;
      if (depth + hwy::PopCount(opens & so_far) == closed) {
        return {at + hwy::PopCount(so_far), lines + hwy::PopCount(ends & so_far)};
      }
    }
    depth += hwy::PopCount(opens) - closed;
    lines += hwy::PopCount(ends);
  }
  return {};
}

std::uint64_t line_end_count(std::string_view text) {
  Bits carry = 0;
  std::uint64_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += stretch) {
    count += hwy::PopCount(line_ends(text.data() + at, carry) & first_bits(text.size() - at));
  }
  return count;
}

}  // namespace weir::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir::json {

HWY_EXPORT(container_extent);
HWY_EXPORT(line_end_count);

std::optional<Extent> measure_container(std::string_view text) {
  const Extent extent = HWY_DYNAMIC_DISPATCH(container_extent)(text);
  return extent.size > 0 ? std::optional(extent) : std::nullopt;
}

std::uint64_t count_line_ends(std::string_view text) { return HWY_DYNAMIC_DISPATCH(line_end_count)(text); }

}  // namespace weir::json
#endif
