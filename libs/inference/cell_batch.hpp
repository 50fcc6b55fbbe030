// A few cells that are read at once, by code that knows only the commonest spelling and leaves the others.
#pragma once

#include <array>
#include <bit>

#include "inference/spelling.hpp"

namespace weir {

struct CellBatch {
  static constexpr std::size_t most = 64;
  using Numbers = std::array<std::int64_t, most>;

  /// The batch that starts at `start`.
  static Cells from(Cells cells, std::size_t start) {
    return cells.subspan(start, std::min(most, cells.size() - start));
  }

  explicit CellBatch(Cells cells)
      : others(cells.size() == most ? ~std::uint64_t{0} : (std::uint64_t{1} << cells.size()) - 1) {}

  /// Calls `visit` with the index of each cell that was not read.
  template <class Visit>
  void for_each_other(Visit visit) const {
    for (std::uint64_t left = others; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }

  std::uint64_t others;  // A bit for each.
};

}  // namespace weir
