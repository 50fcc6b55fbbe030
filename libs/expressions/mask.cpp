#include "expressions/mask.hpp"

namespace weir::expressions {

Mask Mask::of_bits(const std::uint8_t* bits, const Column& column, std::size_t size) {
  const std::size_t offset = column.layout().offset;
  if (column.size() == 1) return {size, get_bit(bits, offset)};
  if (offset % 8 != 0 || size == 0)
    return where(size, [&](std::size_t row) { return get_bit(bits, offset + row); });
  Mask mask(size, false);
  std::memcpy(mask.words_.data(), bits + offset / 8, bitmap_bytes(size));
  mask.trim();
  return mask;
}

Mask Mask::valid_in(const Column& column, std::size_t size) {
  return column.may_have_nulls() ? of_bits(column.layout().validity, column, size) : Mask(size, true);
}

Mask Mask::equal_to(bool value, const Column& column, std::size_t size) {
  const Mask set = of_bits(static_cast<const std::uint8_t*>(column.layout().values), column, size);
  return value ? valid_in(column, size) & set : valid_in(column, size) - set;
}

std::size_t Mask::count() const {
  std::size_t sum = 0;
  for (const auto word : words_) sum += static_cast<std::size_t>(std::popcount(word));
  return sum;
}

bool Mask::any() const {
  return std::any_of(words_.begin(), words_.end(), [](std::uint64_t word) { return word != 0; });
}

std::vector<std::uint32_t> Mask::rows() const {
  std::vector<std::uint32_t> rows(count());
  std::uint32_t* out = rows.data();
  std::uint32_t first = 0;
  for (auto word : words_) {
    for (; word != 0; word &= word - 1) *out++ = first + static_cast<std::uint32_t>(std::countr_zero(word));
    first += 64;
  }
  return rows;
}

Mask& Mask::operator&=(const Mask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  return *this;
}

Mask& Mask::operator|=(const Mask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  return *this;
}

Mask& Mask::operator-=(const Mask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
  return *this;
}

Buffer Mask::bits() const {
  Buffer bytes;
  bytes.append({reinterpret_cast<const char*>(words_.data()), bitmap_bytes(size_)});
  return bytes;
}

}  // namespace weir::expressions
