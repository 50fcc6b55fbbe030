#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir {

/// Bytes, from text such as `4096`, `10 B`, `1.2 KiB` or `5MB`, rounded down. Nothing unless it is at least
/// one.
std::optional<std::uint64_t> parse_size(std::string_view text);

inline constexpr std::string_view size_hint =
    "a size is a number of bytes, or text such as \"500 kB\" or \"1.5 MiB\"";

}  // namespace weir
