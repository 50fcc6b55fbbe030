// How far an archive or a workbook may expand.
#pragma once

#include <fmt/core.h>

#include <weir/error.hpp>

namespace weir::zip {

inline constexpr std::size_t most_members = 1'000'000;

/// Real data stays far below this ratio: one line over and over reaches about 350 in a zip file.
inline void check_expansion(std::uint64_t length, std::uint64_t expanded) {
  constexpr std::uint64_t always_allowed = std::uint64_t{256} << 20;
  constexpr std::uint64_t most_ratio = 500;
  if (expanded <= always_allowed || expanded / most_ratio <= length) return;
  throw failure(
      fmt::format("its {} bytes expand to more than {} MiB and {} times their size, which is the limit",
                  length, always_allowed >> 20U, most_ratio))
      .with_hint("if you trust it, unpack it with another program");
}

inline void check_member_count(std::uint64_t count) {
  if (count > most_members)
    throw failure(fmt::format("it holds more than {} files, which is the limit", most_members));
}

}  // namespace weir::zip
