// Values that C++ would change in silence on their way into a column, as it makes 1 of 1.9.
//
// Source that does so has always compiled, and must go on doing so. So where the types alone show the
// mistake there is a warning, and whatever would change fails the run.
#pragma once

#include <array>
#include <cstdio>
#include <limits>
#include <type_traits>
#include <weir/detail/access.hpp>

#define WEIR_DETAIL_CHANGES_VALUE                                                                 \
  [[deprecated(                                                                                   \
      "this value is not of the column's type, and the run fails where it would change: add the " \
      "column with another type, or convert the value yourself")]]

namespace weir::detail {

template <class V>
concept Whole = std::is_integral_v<V> || std::is_same_v<V, Int128> || std::is_same_v<V, UInt128>;

/// The bits of a number's magnitude. Not every standard library knows those of an Int128.
template <class V>
inline constexpr int bits_of = std::is_same_v<V, Int128>    ? 127
                               : std::is_same_v<V, UInt128> ? 128
                                                            : std::numeric_limits<V>::digits;

/// A whole number of which only some values are too large, such as a std::size_t for an int.
template <class V, class T>
concept MayNotFit = Whole<V> && T::kind != Kind::Bool && !holds<std::string_view>(T::kind) &&
                    (bits_of<V> > bits_of<typename T::Value>);

/// A fraction for what has none, or a string for a bool.
template <class V, class T>
concept OfAnotherSort = (std::is_floating_point_v<V> && Whole<typename T::Value>) ||
                        (std::is_convertible_v<V, const char*> && T::kind == Kind::Bool);

[[noreturn]] inline void refuse_change(long double value, Kind kind) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.17g", static_cast<double>(value));
  throw bug(std::string(digits.data()) + " would change in a column of " + std::string(name_of_kind(kind)))
      .with_hint("add the column with another type, or convert the value before it is set");
}

template <class T, class V>
typename T::Value unchanged(V value) {
  using Value = typename T::Value;
  if constexpr (std::is_convertible_v<V, const char*>) {
    throw bug("text was put in a column of bool");
  } else if constexpr (std::is_floating_point_v<V>) {
    // Beyond the range, even the cast would be undefined.
    const auto end = static_cast<V>(UInt128{1} << static_cast<unsigned>(bits_of<Value>));
    if (!(value >= -end && value < end)) refuse_change(value, T::kind);
    if (static_cast<V>(static_cast<Value>(value)) != value) refuse_change(value, T::kind);
    return static_cast<Value>(value);
  } else {
    const auto result = static_cast<Value>(value);
    using Wide = std::conditional_t<std::is_floating_point_v<Value> && sizeof(V) == 16, UInt128, Int128>;
    const bool keeps_sign = (result > 0) == (value > 0);
    const bool is_same =
        keeps_sign && (value > 0 ? static_cast<Wide>(result) == static_cast<Wide>(value)
                                 : static_cast<Int128>(result) == static_cast<Int128>(value));
    if (!is_same) refuse_change(static_cast<long double>(value), T::kind);
    return result;
  }
}

}  // namespace weir::detail
