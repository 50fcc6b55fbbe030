// A key and a value, both bytes. Records lie end to end: the two sizes, in 32 bits each, then the two.
#pragma once

#include <array>
#include <cstring>
#include <weir/buffer.hpp>
#include <weir/error.hpp>

namespace weir::spill {

struct Record {
  static constexpr std::size_t head_size = 2 * sizeof(std::uint32_t);

  /// The one that starts there.
  static Record at(const char* start) {
    std::array<std::uint32_t, 2> sizes{};
    std::memcpy(sizes.data(), start, head_size);
    return {{start + head_size, sizes[0]}, {start + head_size + sizes[0], sizes[1]}};
  }

  /// All of it, as it lies.
  std::string_view bytes() const { return {key.data() - head_size, head_size + key.size() + value.size()}; }

  std::string_view key;
  std::string_view value;
};

/// Adds a record. Each of the two functions appends its part to `out`.
template <class WriteKey, class WriteValue>
void append_record(Buffer& out, WriteKey write_key, WriteValue write_value) {
  const std::size_t start = out.size();
  out.resize(start + Record::head_size);
  write_key();
  const std::size_t key_end = out.size();
  write_value();
  if (out.size() - start > INT32_MAX) throw failure("one row is larger than 2 GiB");
  const std::array sizes{static_cast<std::uint32_t>(key_end - start - Record::head_size),
                         static_cast<std::uint32_t>(out.size() - key_end)};
  std::memcpy(out.data() + start, sizes.data(), Record::head_size);
}

/// Takes a number from the front.
template <class Number>
Number take_number(std::string_view& bytes) {
  Number number{};
  std::memcpy(&number, bytes.data(), sizeof number);
  bytes.remove_prefix(sizeof number);
  return number;
}

/// A record, and as much of its key as decides most comparisons without a look at the rest.
struct Ranked {
  explicit Ranked(const Record& record) : start(record.bytes().data()) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), record.key.data(), std::min(record.key.size(), sizeof words));
    high = __builtin_bswap64(words[0]);
    low = __builtin_bswap64(words[1]);
  }

  /// Below, at or above 0, by the keys' bytes.
  int compare(const Ranked& other) const {
    if (high != other.high) return high < other.high ? -1 : 1;
    if (low != other.low) return low < other.low ? -1 : 1;
    return Record::at(start).key.compare(Record::at(other.start).key);
  }

  std::uint64_t high;
  std::uint64_t low;
  const char* start;
};

}  // namespace weir::spill
