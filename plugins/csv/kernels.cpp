// Each step turns 64 bytes into words with a bit for each byte, and the rest is arithmetic on those.
#include "csv/kernels.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "csv/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::csv::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bits = std::uint64_t;
constexpr std::size_t stride = 64;

HWY_INLINE Bits bytes_equal(const char* at, char wanted) {
  const hn::CappedTag<std::uint8_t, stride> tag;
  const auto all_wanted = hn::Set(tag, static_cast<std::uint8_t>(wanted));
  Bits bits = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < stride; i += hn::Lanes(tag)) {
    Bits part = 0;
    const auto vector = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(at) + i);
    hn::StoreMaskBits(tag, hn::Eq(vector, all_wanted), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

HWY_INLINE Bits first_bits(std::size_t count) { return count < stride ? (Bits{1} << count) - 1 : ~Bits{0}; }
HWY_INLINE Bits below_lowest(Bits bits) { return (bits - 1) & ~bits; }
HWY_INLINE std::uint32_t count(Bits bits) { return static_cast<std::uint32_t>(std::popcount(bits)); }

/// Bit N of the result is the xor of bits 0 to N.
HWY_INLINE Bits running_parity(Bits bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const hn::Full128<Bits> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~Bits{0})));
#else
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < stride; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

/// The bytes that follow those of `bits`. `before` is the previous step's `bits`, and becomes this one's.
HWY_INLINE Bits following(Bits bits, Bits& before) {
  const Bits carry = before >> 63U;
  before = bits;
  return (bits << 1U) | carry;
}

struct Step {
  Bits field_ends;
  Bits record_ends;
  Bits line_ends;  // Quoted ones too. Of CR LF, only the CR.
  Bits doubled_quotes;
};

/// Calls `visit(position, step)` up to the first irregular quote or the end, and gives where it stopped.
template <class Visit>
HWY_INLINE std::size_t walk(std::string_view bytes, std::size_t start, const Dialect& dialect, Visit visit) {
  const char delimiter = dialect.delimiter.front();
  const char quote = dialect.quote.value_or('"');
  const Bits quoting = dialect.quote ? ~Bits{0} : 0;
  Bits inside = 0;
  Bits last_returns = 0;
  Bits last_closing = 0;
  Bits last_separators = ~Bits{0};
  for (std::size_t position = start; position < bytes.size(); position += stride) {
    const char* const at = bytes.data() + position;
    const Bits quotes = bytes_equal(at, quote) & quoting;
    const Bits delimiters = bytes_equal(at, delimiter);
    const Bits returns = bytes_equal(at, '\r');
    const Bits feeds = bytes_equal(at, '\n');
    const Bits separators = delimiters | returns | feeds;
    const Bits line_ends = returns | (feeds & ~following(returns, last_returns));

    inside = running_parity(quotes) ^ -(inside >> 63U);
    const Bits opening = quotes & inside;
    const Bits after_closing = following(quotes & ~inside, last_closing);
    const Bits after_separator = following(separators, last_separators);
    const Bits opening_midway = opening & ~(after_separator | after_closing);
    const Bits text_after_quote = after_closing & ~(separators | quotes);
    const Bits irregular = opening_midway | text_after_quote;

    const bool last = irregular != 0 || bytes.size() - position < stride;
    Bits valid = ~Bits{0};
    if (HWY_UNLIKELY(last)) valid = below_lowest(irregular) & first_bits(bytes.size() - position);
    visit(position, Step{(delimiters | line_ends) & ~inside & valid, line_ends & ~inside & valid,
                         line_ends & valid, opening & after_closing & valid});
    if (HWY_UNLIKELY(last)) return position + count(valid);
  }
  return bytes.size();
}

/// For each byte: the places of its bits that are set.
[[maybe_unused]] constexpr auto places_of_bits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> all{};
  for (std::size_t byte = 0; byte < all.size(); ++byte) {
    std::size_t found = 0;
    for (std::uint8_t place = 0; place < 8; ++place) {
      if ((byte >> place & 1U) != 0) all[byte][found++] = place;
    }
  }
  return all;
}();

/// Writes the position of each bit, and perhaps 16 more numbers.
HWY_INLINE void write_positions(std::uint32_t* out, std::uint32_t base, Bits bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<std::uint32_t> tag;
  auto positions = hn::Add(hn::Iota(tag, 0), hn::Set(tag, base));
#pragma GCC unroll 4
  for (std::size_t i = 0; i < stride; i += 16) {
    const Bits part = (bits >> i) & 0xFFFFU;
    const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&part));
    hn::StoreU(hn::Compress(positions, mask), tag, out);
    out += count(part);
    positions = hn::Add(positions, hn::Set(tag, 16));
  }
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  const hn::Full256<std::uint32_t> tag;
  auto start = hn::Set(tag, base);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < stride; i += 8) {
    const Bits part = (bits >> i) & 0xFFU;
    const auto places =
        hn::PromoteTo(tag, hn::LoadU(hn::Full64<std::uint8_t>(), places_of_bits[part].data()));
    hn::StoreU(hn::Add(start, places), tag, out);
    out += count(part);
    start = hn::Add(start, hn::Set(tag, 8));
  }
#else
  do {
    // The top bit keeps the compiler from branching on each count for the sake of a word with none.
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      *out++ = base + static_cast<std::uint32_t>(std::countr_zero(bits | (Bits{1} << 63U)));
      bits &= bits - 1;
    }
  } while (bits != 0);
#endif
}

HWY_NOINLINE void add_oddities(Bits odd, Step step, std::uint32_t records, std::vector<Oddity>& oddities) {
  for (; odd != 0; odd &= odd - 1) {
    const std::uint32_t record = records + count(step.record_ends & below_lowest(odd));
    if (oddities.empty() || oddities.back().record != record) oddities.push_back({record, 0, false});
    oddities.back().line_ends += count(step.line_ends & odd & -odd);
  }
}

}  // namespace

Run measure(std::string_view bytes, const Dialect& dialect) {
  std::uint64_t lines = 0;
  std::size_t end = 0;  // One past the last record's line end.
  const std::size_t stop = walk(bytes, 0, dialect, [&](std::size_t position, Step step) HWY_ATTR {
    lines += count(step.line_ends);
    const std::size_t ends_a_record = step.record_ends != 0 ? 1 : 0;  // A factor, to spare a branch.
    end = std::max(end, (position + std::bit_width(step.record_ends)) * ends_a_record);
  });
  if (end == 0) return {0, 0};
  const std::size_t size = after_line_end(bytes, end - 1);
  return {size, lines - count_line_ends(bytes.substr(size, stop - std::min(stop, size)))};
}

std::size_t add_to_index(std::string_view bytes, std::size_t start, const Dialect& dialect, Index& index) {
  const std::size_t room = (bytes.size() - start + stride) * sizeof(std::uint32_t);
  index.field_ends.room(room);
  index.record_ends.room(room);
  auto* const field_ends = index.field_ends.as<std::uint32_t>();
  auto* const record_ends = index.record_ends.as<std::uint32_t>();
  const auto old_records = static_cast<std::uint32_t>(index.records().size());
  auto fields = static_cast<std::uint32_t>(index.fields().size());
  auto records = old_records;

  walk(bytes, start, dialect, [&](std::size_t position, Step step) HWY_ATTR {
    const Bits odd = step.doubled_quotes | (step.line_ends & ~step.record_ends);
    if (HWY_UNLIKELY(odd != 0)) add_oddities(odd, step, records, index.oddities);
    write_positions(field_ends + fields, static_cast<std::uint32_t>(position), step.field_ends);
    std::uint32_t* out = record_ends + records;
    Bits ends = step.record_ends;
    do {  // Two at a time whether they are there or not, which spares a branch that nothing predicts.
      for (int i = 0; i < 2; ++i) {
        const Bits up_to_end = ends ^ (ends - 1);
        *out++ = fields + count(step.field_ends & up_to_end);
        ends &= ends - 1;
      }
    } while (ends != 0);
    fields += count(step.field_ends);
    records += count(step.record_ends);
  });

  // What was found of a record that didn't end is taken back.
  if (!index.oddities.empty() && index.oddities.back().record == records) index.oddities.pop_back();
  if (records == old_records) return start;
  fields = record_ends[records - 1];
  index.field_ends.resize(fields * sizeof(std::uint32_t));
  index.record_ends.resize(records * sizeof(std::uint32_t));
  return after_line_end(bytes, field_ends[fields - 1]);
}

bool mark_special(std::string_view bytes, std::string_view delimiters, Buffer& bits) {
  bits.resize((bytes.size() + stride - 1) / stride * sizeof(Bits));
  auto* out = bits.as<Bits>();
  Bits any = 0;
  for (std::size_t position = 0; position < bytes.size(); position += stride) {
    const char* const at = bytes.data() + position;
    Bits special = bytes_equal(at, '"') | bytes_equal(at, '\n') | bytes_equal(at, '\r');
    for (const char delimiter : delimiters) special |= bytes_equal(at, delimiter);
    special &= first_bits(bytes.size() - position);
    *out++ = special;
    any |= special;
  }
  return any != 0;
}

}  // namespace weir::csv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir::csv {

HWY_EXPORT(measure);
HWY_EXPORT(add_to_index);
HWY_EXPORT(mark_special);

Run measure_regular_records(std::string_view bytes, const Dialect& dialect) {
  return HWY_DYNAMIC_DISPATCH(measure)(bytes, dialect);
}

std::size_t index_regular_records(std::string_view bytes, std::size_t start, const Dialect& dialect,
                                  Index& index) {
  return HWY_DYNAMIC_DISPATCH(add_to_index)(bytes, start, dialect, index);
}

bool mark_special_bytes(std::string_view bytes, std::string_view delimiters, Buffer& bits) {
  return HWY_DYNAMIC_DISPATCH(mark_special)(bytes, delimiters, bits);
}

}  // namespace weir::csv
#endif
