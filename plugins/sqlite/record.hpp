// Rows as SQLite holds them, packed so that one thread can make them while another talks to the database.
//
// A record is its values end to end. A value is a byte for its storage class, then 8 bytes that hold an
// integer, a double or a length, then the bytes of a text or a blob.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weir::sqlite {

/// SQLite's storage classes, by its own numbers.
enum class Storage : std::uint8_t { Integer = 1, Real, Text, Blob, Null };

/// It doesn't own its bytes.
struct Value {
  static constexpr std::size_t head_size = 9;

  static Value of(std::int64_t integer) { return {Storage::Integer, integer}; }
  static Value of(double real) { return {Storage::Real, std::bit_cast<std::int64_t>(real)}; }
  static Value text(std::string_view bytes) {
    return {Storage::Text, static_cast<std::int64_t>(bytes.size()), bytes.data()};
  }
  static Value blob(std::string_view bytes) {
    return {Storage::Blob, static_cast<std::int64_t>(bytes.size()), bytes.data()};
  }

  bool has_bytes() const { return storage == Storage::Text || storage == Storage::Blob; }
  std::int64_t integer() const { return word; }
  double real() const { return std::bit_cast<double>(word); }
  std::string_view bytes() const { return {data, has_bytes() ? static_cast<std::size_t>(word) : 0}; }
  std::size_t packed_size() const { return head_size + bytes().size(); }

  Storage storage = Storage::Null;
  std::int64_t word = 0;
  const char* data = nullptr;
};

/// Writes a value at `at`, and moves `at` past it.
inline void pack(char*& at, const Value& value) {
  char* out = at;
  *out = static_cast<char>(value.storage);
  std::memcpy(out + 1, &value.word, sizeof value.word);
  const std::string_view bytes = value.bytes();
  if (!bytes.empty()) std::memcpy(out + Value::head_size, bytes.data(), bytes.size());
  at = out + value.packed_size();
}

/// Reads the value at `at`, and moves `at` past it.
inline Value unpack(const char*& at) {
  Value value{static_cast<Storage>(*at), 0, at + Value::head_size};
  std::memcpy(&value.word, at + 1, sizeof value.word);
  at += value.packed_size();
  return value;
}

}  // namespace weir::sqlite
