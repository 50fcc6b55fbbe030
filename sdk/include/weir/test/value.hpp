// Values and rows as a test writes them.
#pragma once

#include <weir/abi/base.h>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <ostream>
#include <weir/error.hpp>

namespace weir::test {

/// A value of a row or of an option: `nullptr`, a bool, a number, text, list() or map().
///
/// In a row, a struct is a map of all its fields, in order. Binary and json are text. So are a decimal, with
/// its scale ("19.90"), a date ("2025-03-04"), a timestamp ("2025-03-04 12:34:56.5") and a timestamptz
/// ("2025-03-04T12:34:56Z").
struct Value {
  Value(std::nullptr_t = nullptr) {}
  Value(bool value) : kind(WEIR_VALUE_BOOL), text(value ? "true" : "false") {}
  template <std::integral Number>
  Value(Number value) : kind(WEIR_VALUE_NUMBER), text(std::to_string(value)) {}
  Value(double value) : kind(WEIR_VALUE_NUMBER) {
    // A whole number is spelt as an int is, so that a test may write 100000 for 1e5.
    std::array<char, 32> digits{};
    char* end = digits.data() + digits.size();
    end = value == std::trunc(value) && std::abs(value) < 1e18
              ? std::to_chars(digits.data(), end, static_cast<std::int64_t>(value)).ptr
              : std::to_chars(digits.data(), end, value).ptr;
    text.assign(digits.data(), end);
  }
  Value(std::string value) : kind(WEIR_VALUE_TEXT), text(std::move(value)) {}
  Value(const char* value) : Value(std::string(value)) {}

  bool operator==(const Value& other) const {
    return kind == other.kind && text == other.text && items == other.items && keys == other.keys;
  }

  std::uint32_t kind = WEIR_VALUE_NULL;
  std::string text;
  std::vector<Value> items;
  std::vector<std::string> keys;  // Of a map: one for each item.
};

using Entries = std::vector<std::pair<std::string, Value>>;

inline Value list(std::vector<Value> items) {
  Value value;
  value.kind = WEIR_VALUE_LIST;
  value.items = std::move(items);
  return value;
}

inline Value map(const Entries& entries) {
  Value value;
  value.kind = WEIR_VALUE_MAP;
  for (const auto& [key, item] : entries) {
    value.keys.push_back(key);
    value.items.push_back(item);
  }
  return value;
}

inline std::string to_string(const Value& value) {
  if (value.kind == WEIR_VALUE_NULL) return "null";
  if (value.kind == WEIR_VALUE_TEXT) return quote(value.text, value.text.size());
  if (value.kind != WEIR_VALUE_LIST && value.kind != WEIR_VALUE_MAP) return value.text;
  const bool is_map = value.kind == WEIR_VALUE_MAP;
  std::string text = is_map ? "{" : "[";
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) text += ", ";
    if (is_map) text += value.keys[i] + ": ";
    text += to_string(value.items[i]);
  }
  return text + (is_map ? "}" : "]");
}

/// The columns of a stream, as in "id: int, tags: list<text>", and its rows.
struct Table {
  std::string columns;
  std::vector<std::vector<Value>> rows;

  bool operator==(const Table&) const = default;
};

/// A row that a component set aside.
struct Reject {
  std::uint64_t position = 0;  // From 1: a source's line or record, or else the row of the input.
  std::string message;

  bool operator==(const Reject&) const = default;
};

inline std::ostream& operator<<(std::ostream& out, const Value& value) { return out << to_string(value); }

inline std::ostream& operator<<(std::ostream& out, const Table& table) {
  out << table.columns;
  for (const auto& row : table.rows) out << '\n' << list(row);
  return out;
}

inline std::ostream& operator<<(std::ostream& out, const Reject& reject) {
  return out << reject.position << ": " << reject.message;
}

}  // namespace weir::test
