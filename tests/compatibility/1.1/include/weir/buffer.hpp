// Growing storage for the bytes of a column.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>
#include <weir/detail/linkage.hpp>

namespace weir {

/// Bytes that are not initialised as they grow. Once it has any room, `padding` more bytes may be read and
/// written beyond that room, so that a kernel can work in whole vectors.
class Buffer {
 public:
  static constexpr std::size_t padding = 64;

  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { std::free(data_); }

  char* data() { return data_; }
  const char* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  template <class T>
  T* as() {
    return reinterpret_cast<T*>(data_);
  }
  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(data_);
  }

  /// Makes room for `count` more bytes and gives the end. Write there, then call set_end().
  char* room(std::size_t count) {
    if (count >= capacity_ - size_) grow(size_ + count);
    return data_ + size_;
  }
  void set_end(const char* end) { size_ = static_cast<std::size_t>(end - data_); }

  void resize(std::size_t size) {
    if (size >= capacity_) grow(size);
    size_ = size;
  }
  /// As resize(), with each new byte set to `fill`.
  void resize(std::size_t size, unsigned char fill) {
    const std::size_t old = size_;
    resize(size);
    if (size > old) std::memset(data_ + old, fill, size - old);
  }
  void clear() { size_ = 0; }

  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }
  /// Appends the bytes of `value`.
  template <class T>
  void push(T value) {
    std::memcpy(room(sizeof value), static_cast<const void*>(&value), sizeof value);
    size_ += sizeof value;
  }

 private:
  WEIR_APART void grow(std::size_t needed) {
    const std::size_t capacity = std::max(needed + 1, capacity_ * 2);
    void* grown = std::realloc(data_, capacity + padding);
    if (grown == nullptr) throw std::bad_alloc();
    data_ = static_cast<char*>(grown);
    capacity_ = capacity;
  }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Bitmaps are in Arrow's order: bit 0 is the lowest of byte 0.
inline std::size_t bitmap_bytes(std::size_t bits) { return (bits + 7) / 8; }
inline bool get_bit(const std::uint8_t* bits, std::size_t i) { return ((bits[i / 8] >> (i % 8)) & 1) != 0; }
inline void clear_bit(std::uint8_t* bits, std::size_t i) {
  bits[i / 8] &= static_cast<std::uint8_t>(~(1U << (i % 8)));
}

/// A bitmap of `count` bits, where bit `i` is `test(i)`.
template <class Test>
Buffer make_bitmap(std::size_t count, Test test) {
  Buffer bitmap(bitmap_bytes(count));
  auto* bytes = bitmap.as<std::uint8_t>();
  for (std::size_t first = 0; first < count; first += 8) {
    unsigned byte = 0;
    const std::size_t bits = std::min<std::size_t>(8, count - first);
    for (std::size_t i = 0; i < bits; ++i) byte |= (test(first + i) ? 1U : 0U) << i;
    bytes[first / 8] = static_cast<std::uint8_t>(byte);
  }
  return bitmap;
}

}  // namespace weir
