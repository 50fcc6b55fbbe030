// What has been seen at one place in the records, and the type that holds all of it.
//
// A shape is a set of facts, so shapes merge to the same result in any order.
#pragma once

#include <bit>
#include <weir/type.hpp>

#include "json/json_keys.hpp"

namespace weir::json {

/// Arrays and objects deeper than this, counting the record, are left as json.
inline constexpr std::size_t max_typed_depth = 32;

/// The most distinct keys that the records may have, at all depths together.
inline constexpr std::size_t max_keys = 50'000;

/// The column for a record that is not an object.
inline constexpr std::string_view value_column = "value";

struct Numbers {
  bool fractional = false;  // Some have a point or an exponent.
  bool beyond_int = false;
  bool beyond_float = false;
  bool non_finite = false;
  std::size_t whole_digits = 0;  // What a decimal would need before its point, and after.
  std::size_t scale = 0;
  std::uint64_t scales = 0;         // A bit for each length that a fraction has had, up to 63,
  std::uint64_t padded_scales = 0;  // and for those of the numbers that ended in a zero.

  [[gnu::always_inline]] void see_scale(std::size_t length, char last_digit) {
    scales |= std::uint64_t{1} << length;
    padded_scales |= std::uint64_t{last_digit == '0'} << length;
  }
  /// Whether two numbers that are written differently may be one float. 2.0 is just how programs write a
  /// float.
  bool may_merge() const;

  void merge(const Numbers& other);
  Type type() const;
};

/// Sorts as the input is ordered.
struct Appearance {
  std::size_t file = 0;
  std::size_t block = 0;
  std::size_t rank = 0;
  auto operator<=>(const Appearance&) const = default;
};

/// Where a record is.
struct RecordPlace {
  std::size_t file = 0;
  std::uint64_t position = 0;
  auto operator<=>(const RecordPlace&) const = default;
};

struct Shape {
  enum Seen : std::uint8_t { Bools = 1, Numerals = 2, Strings = 4, Arrays = 8, Objects = 16, Shapeless = 32 };
  static constexpr std::size_t kinds_of_value = 6;

  /// Records are seen in their order.
  [[gnu::always_inline]] void see(Seen kind, const RecordPlace& place) {
    if ((seen & kind) != 0) [[likely]]
      return;
    seen |= kind;
    first_seen[std::countr_zero<unsigned>(kind)] = place;
  }

  unsigned seen = 0;                                   // Nulls leave no mark.
  std::array<RecordPlace, kinds_of_value> first_seen;  // For each bit of that.
  Numbers numbers;
  std::unique_ptr<Shape> element;
  JsonKeys keys;
  std::vector<Shape> members;  // One for each key.
  Appearance first;            // Of a member's key.
  std::size_t objects = 0;
  std::size_t mentions = 0;  // How many of its parent's objects have this member.

  // For whoever fills it in.
  std::size_t last_object = 0;  // The one of its parent's that last had this member.
  bool declared = false;        // Its type is given, so its values are of no interest.

  /// Adds what `other` has seen, and gives the count of keys that were new.
  std::size_t merge(const Shape& other);

  Type type() const;
  /// The members in the order of their first appearance, without those that can't name a field.
  std::vector<Field> fields() const;

  /// The keys that only some of its objects have.
  std::vector<std::string> keys_that_some_lack() const;

  /// The count of keys in it, at all depths.
  std::size_t key_count() const;
};

}  // namespace weir::json
