// Numbers of up to eight characters that all have one count of fraction digits, read a vector of them at a
// time with code that is chosen for the processor at run time.
#pragma once

#include <bit>

#include "inference/spelling.hpp"

namespace weir {

struct ShortNumbers {
  static constexpr std::size_t most = 64;

  /// Reads up to `most` cells. It reads none that read_plain_number() wouldn't, and may read none at all.
  ShortNumbers(Cells cells, unsigned scale);

  /// Calls `visit` with the index of each cell that was not read.
  template <class Visit>
  void for_each_other(Visit visit) const {
    for (std::uint64_t left = others; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }

  alignas(64) std::array<std::int64_t, most> digits;  // Without the point. Arbitrary for the others.
  std::uint64_t others = 0;                           // A bit for each.
  std::int64_t largest = 0;                           // Of the digits, without their signs.
};

}  // namespace weir
