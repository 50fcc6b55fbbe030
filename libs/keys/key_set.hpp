// A set of values of any type, for `in` and the steps that go by keys.
#pragma once

#include <weir/column.hpp>

namespace weir {

/// Appends bytes that are equal just where values of one type are, with null equal to null. The keys of
/// several values may follow each other.
void append_key(Buffer& key, const Column& column, std::size_t row);

/// Numbers its keys from 0, in the order in which they first came. A key takes its bytes and about 24 more.
class KeySet {
 public:
  std::size_t size() const { return ends_.size() - 1; }

  /// Gives false if the key was there already.
  bool insert(std::string_view key) {
    const std::size_t before = size();
    return number_of(key) == before;
  }
  /// Adds it if it is new.
  std::uint32_t number_of(std::string_view key);
  /// The same for each of a binary column of keys, in a fraction of the time where the set is large.
  void numbers_of(const Column& keys, std::span<std::uint32_t> numbers);
  std::string_view at(std::uint32_t number) const {
    return bytes_.view().substr(ends_[number], ends_[number + 1] - ends_[number]);
  }
  std::size_t memory() const {
    return slots_.size() * sizeof(Slot) + ends_.size() * sizeof(std::size_t) + bytes_.size();
  }
  std::optional<std::uint32_t> find(std::string_view key) const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t ordinal = 0;  // From 1; 0 in an empty slot.
  };

  /// The slot that holds the key, or the empty one where it belongs.
  std::size_t place_of(std::string_view key, std::uint32_t hash) const;
  std::uint32_t number_of(std::string_view key, std::uint32_t hash);
  /// For each hash, the number of the first key that has it, or else 0.
  void guess(std::span<const std::uint32_t> hashes, std::span<std::uint32_t> likely) const;
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(16);  // A power of two, and at most three quarters full.
  std::vector<std::size_t> ends_ = {0};
  Buffer bytes_;
};

}  // namespace weir
