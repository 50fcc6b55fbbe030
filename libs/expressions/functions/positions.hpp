// SQL's way of naming a run of characters or elements.
#pragma once

#include <weir/column.hpp>

namespace weir::expressions {

/// Of `size` items, the `count` that start at `start`. That counts from 1, or from the end if negative; a
/// negative count takes those before it. Whatever lies outside is left out.
inline Range run_of(std::size_t size, std::int64_t start, std::optional<std::int64_t> count) {
  const Int128 all = size;
  const Int128 from = start < 0 ? all + start : Int128{start} - 1;
  const Int128 to = count ? from + *count : std::max(from, all);
  const auto inside = [&](Int128 at) { return static_cast<std::size_t>(std::clamp<Int128>(at, 0, all)); };
  return {inside(std::min(from, to)), inside(std::max(from, to))};
}

}  // namespace weir::expressions
