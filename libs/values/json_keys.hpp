// The keys of the objects that stand at one place in a run of JSON values.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace weir {

/// Numbers keys from 0, in the order added. Objects tend to list their keys alike, so a key is first compared
/// with the one that came at that point the last time, and hashed only if it is another.
class JsonKeys {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  std::size_t size() const { return index_.size(); }
  const std::string& operator[](std::size_t index) const { return entries_[index].key; }

  std::size_t add(std::string_view key) {
    const std::size_t index = entries_.size();
    entries_.push_back({std::string(key), index + 1});
    index_.emplace(key, index);
    return index;
  }

  /// The key's number, or `none`. `previous` is what this gave for the key before it, or `none`.
  [[gnu::always_inline]] std::size_t find(std::string_view key, std::size_t previous) {
    std::size_t& guess = previous == none ? first_ : entries_[previous].next;
    if (guess >= size() || !same(entries_[guess].key, key)) [[unlikely]] {
      const std::size_t found = find(key);
      if (found == none) return none;
      guess = found;
    }
    return guess;
  }

  [[gnu::noinline]] std::size_t find(std::string_view key) const {
    const auto found = index_.find(key);
    return found == index_.end() ? none : found->second;
  }

 private:
  struct Entry {
    std::string key;
    std::size_t next;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  /// Compares both ends of two keys of one size, which covers keys of up to twice the Word's size.
  template <class Word>
  static bool same_ends(std::string_view a, std::string_view b) {
    const auto same_at = [&](std::size_t at) { return std::memcmp(&a[at], &b[at], sizeof(Word)) == 0; };
    return same_at(0) && same_at(a.size() - sizeof(Word));
  }

  /// Most keys are short enough for a call of memcmp to cost more than the comparing.
  [[gnu::always_inline]] static bool same(std::string_view a, std::string_view b) {
    const std::size_t size = a.size();
    if (size != b.size()) return false;
    if (size < 2 || size > 16) return a == b;
    if (size >= 8) return same_ends<std::uint64_t>(a, b);
    if (size >= 4) return same_ends<std::uint32_t>(a, b);
    return same_ends<std::uint16_t>(a, b);
  }

  std::vector<Entry> entries_;
  std::size_t first_ = 0;
  std::unordered_map<std::string, std::size_t, Hash, std::equal_to<>> index_;
};

}  // namespace weir
