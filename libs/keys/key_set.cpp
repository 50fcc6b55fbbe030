#include "keys/key_set.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cmath>
#include <limits>

#include "exact/exact_text.hpp"

namespace weir {
namespace {

constexpr std::size_t max_keys = 3'000'000'000;
constexpr std::size_t keys_at_once = 128;

std::uint32_t hash_of(std::string_view key) {
  return static_cast<std::uint32_t>(XXH3_64bits(key.data(), key.size()));
}

/// The one pattern of bits for all the floats that equal this one.
double canonical(double value) {
  if (std::isnan(value)) return std::numeric_limits<double>::quiet_NaN();
  return value == 0 ? 0 : value;
}

}  // namespace

void append_key(Buffer& key, const Column& column, std::size_t row) {
  key.push(column.is_null(row));
  if (column.is_null(row)) return;
  if (is_exact_text(column.type())) {
    append_exact_key(key, meaning_of(column.type()), column.get<Text>(row));
    return;
  }
  if (column.type().has_bytes()) {
    key.push(static_cast<std::uint32_t>(column.range(row).size()));
    key.append(column.get<Binary>(row));
    return;
  }
  switch (column.kind()) {
    case Kind::Bool:
      return key.push(column.get<Bool>(row));
    case Kind::Float:
      return key.push(canonical(column.get<Float>(row)));
    case Kind::Decimal:
      return key.push(column.get<Decimal>(row));
    case Kind::Date:
      return key.push(column.get<Date>(row));
    case Kind::List:
      key.push(static_cast<std::uint32_t>(column.range(row).size()));
      for (auto [i, end] = column.range(row); i < end; ++i) append_key(key, column.elements(), i);
      return;
    case Kind::Struct:
      for (const auto& child : column.children()) append_key(key, child, row);
      return;
    default:
      return key.push(column.get<Int>(row));
  }
}

std::size_t KeySet::place_of(std::string_view key, std::uint32_t hash) const {
  const std::size_t last = slots_.size() - 1;
  for (std::size_t place = hash & last;; place = (place + 1) & last) {
    const Slot slot = slots_[place];
    if (slot.ordinal == 0) return place;
    if (slot.hash != hash) continue;
    if (at(slot.ordinal - 1) == key) return place;
  }
}

std::uint32_t KeySet::number_of(std::string_view key) { return number_of(key, hash_of(key)); }

// A lookup misses the cache three times in a row: for the slot, the key's place and the key. Asking for each
// of those for many keys at once lets the waits overlap.
void KeySet::guess(std::span<const std::uint32_t> hashes, std::span<std::uint32_t> likely) const {
  const std::size_t last = slots_.size() - 1;
  for (const std::uint32_t hash : hashes) __builtin_prefetch(&slots_[hash & last]);
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    std::size_t place = hashes[i] & last;
    while (slots_[place].ordinal != 0 && slots_[place].hash != hashes[i]) place = (place + 1) & last;
    likely[i] = std::max(slots_[place].ordinal, 1U) - 1;
    __builtin_prefetch(&ends_[likely[i]]);
  }
  for (std::size_t i = 0; i < hashes.size(); ++i) __builtin_prefetch(bytes_.data() + ends_[likely[i]]);
}

void KeySet::numbers_of(const Column& keys, std::span<std::uint32_t> numbers) {
  std::array<std::uint32_t, keys_at_once> hashes{};
  for (std::size_t first = 0; first < keys.size(); first += keys_at_once) {
    const std::size_t count = std::min(keys_at_once, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_of(keys.get<Binary>(first + i));
    guess(std::span(hashes).first(count), numbers.subspan(first));
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view key = keys.get<Binary>(first + i);
      std::uint32_t& number = numbers[first + i];
      const bool is_right = size() > 0 && at(number) == key;
      if (!is_right) number = number_of(key, hashes[i]);
    }
  }
}

std::uint32_t KeySet::number_of(std::string_view key, std::uint32_t hash) {
  Slot& slot = slots_[place_of(key, hash)];
  if (slot.ordinal != 0) return slot.ordinal - 1;
  if (size() == max_keys) throw failure("there are more than 3 billion different keys");
  bytes_.append(key);
  ends_.push_back(bytes_.size());
  slot = {hash, static_cast<std::uint32_t>(size())};
  if (size() * 4 > slots_.size() * 3) grow();
  return static_cast<std::uint32_t>(size() - 1);
}

std::optional<std::uint32_t> KeySet::find(std::string_view key) const {
  const Slot slot = slots_[place_of(key, hash_of(key))];
  return slot.ordinal == 0 ? std::nullopt : std::optional(slot.ordinal - 1);
}

void KeySet::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  const std::size_t last = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.ordinal == 0) continue;
    std::size_t place = slot.hash & last;
    while (slots_[place].ordinal != 0) place = (place + 1) & last;
    slots_[place] = slot;
  }
}

}  // namespace weir
