// Brackets and line ends, found 64 bytes at a time. A line ends in LF, CRLF or CR.
//
// Buffer::padding bytes must be readable after any text given here.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir::json {

struct Extent {
  std::size_t size = 0;
  std::uint64_t lines = 0;  // Line ends within it.
};

/// The array or object that starts `text`, if it ends there. Brackets outside strings are counted, whatever
/// their kind, and nothing is checked.
std::optional<Extent> measure_container(std::string_view text);

std::uint64_t count_line_ends(std::string_view text);

}  // namespace weir::json
