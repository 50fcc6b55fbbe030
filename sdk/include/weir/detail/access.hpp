// Values that are read or written as another type than their column's.
//
// Define WEIR_UNCHECKED, in all of a plugin's files, to leave these checks out of its inner loops.
#pragma once

#include <type_traits>
#include <weir/type.hpp>

namespace weir::detail {

inline std::string_view name_of_kind(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

/// Whether a column of this kind holds values of this C++ type.
template <class Value>
constexpr bool holds(Kind kind) {
  if constexpr (std::is_same_v<Value, std::string_view>) {
    return kind == Kind::Text || kind == Kind::Binary || kind == Kind::Json;
  } else if constexpr (std::is_same_v<Value, std::int64_t>) {
    return kind == Kind::Int || kind == Kind::Timestamp || kind == Kind::TimestampTz;
  } else if constexpr (std::is_same_v<Value, Int128>) {
    return kind == Kind::Decimal;
  } else if constexpr (std::is_same_v<Value, std::int32_t>) {
    return kind == Kind::Date;
  } else if constexpr (std::is_same_v<Value, double>) {
    return kind == Kind::Float;
  } else {
    return kind == Kind::Bool;
  }
}

[[noreturn]] inline void refuse_access(const Type& type, const char* done, Kind as) {
  throw bug("a column of " + type.to_string() + " was " + done + " as " + std::string(name_of_kind(as)));
}

/// An Int may stand for a float, since that is how to copy any value of 8 bytes.
template <class T>
void check_access([[maybe_unused]] const Type& type, [[maybe_unused]] const char* done) {
#ifndef WEIR_UNCHECKED
  const bool copies_bits = T::kind == Kind::Int && type.kind() == Kind::Float;
  if (!holds<typename T::Value>(type.kind()) && !copies_bits && !type.is_untyped())
    refuse_access(type, done, T::kind);
#endif
}

inline void check_digits([[maybe_unused]] const Type& type, [[maybe_unused]] Int128 digits) {
#ifndef WEIR_UNCHECKED
  static constexpr auto powers = [] {
    std::array<Int128, max_precision + 1> all{1};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = all[i - 1] * 10;
    return all;
  }();
  const Int128 end = powers[static_cast<std::size_t>(type.precision())];
  if (digits <= -end || digits >= end) {
    throw bug("a value has too many digits for a column of " + type.to_string())
        .with_hint("give the column a wider type, or throw weir::bad_row for such a value");
  }
#endif
}

}  // namespace weir::detail
