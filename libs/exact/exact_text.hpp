// What exact text stands for. A store's type that no type of weir's holds travels as text, under the store's
// name for it; where that is a number or a time, it is compared by value, however it is spelt.
#pragma once

#include <weir/buffer.hpp>
#include <weir/type.hpp>

#include "exact/long_number.hpp"

namespace weir {

enum class Meaning : std::uint8_t { Plain, Number, Moment, TimeOfDay, Duration };

/// What the values of a type stand for. Besides exact text, an int is a number, a date a moment, and so on.
Meaning meaning_of(const Type& type);

/// Whether it is text that is compared by value.
inline bool is_exact_text(const Type& type) {
  return !type.native_name().empty() && meaning_of(type) != Meaning::Plain;
}

/// Whether a type of moments has a zone.
bool is_zoned(const Type& type);

/// Such as "a number", for a message.
std::string_view name_of(Meaning meaning);

/// Exact text for a number of any length.
Type long_number_type();
/// Exact text for a moment, to the nanosecond.
Type fine_moment_type(bool zoned);

/// As LongNumber::parse(), and also PostgreSQL's `money` where that is spelt as -$1,234.50.
std::optional<LongNumber> read_number(std::string_view text);

/// A moment, a time of day or a duration, as nanoseconds.hpp reads them.
std::optional<Int128> read_nanos(Meaning meaning, std::string_view text);

/// Gives -1, 0 or 1; or nothing unless both texts spell such a value.
std::optional<int> order_by_value(Meaning meaning, std::string_view a, std::string_view b);
inline bool spells(Meaning meaning, std::string_view text) {
  return order_by_value(meaning, text, text).has_value();
}

/// An order of all texts: by value, and after those the texts that spell none, by their bytes.
int order_exact_texts(Meaning meaning, std::string_view a, std::string_view b);

/// Appends bytes that are equal just where order_exact_texts() gives 0. Several keys may follow each other.
void append_exact_key(Buffer& key, Meaning meaning, std::string_view text);

}  // namespace weir
