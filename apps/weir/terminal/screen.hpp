// What the program's two outputs lead to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace weir::app {

enum class Stream : std::uint8_t { Output, Error };

/// The columns of a terminal, or 0 if it doesn't tell. Nothing if the stream is no terminal.
std::optional<std::size_t> terminal_columns(Stream stream);

/// False for a program that a shell runs in the background, where it would draw over the prompt.
bool is_in_foreground();

}  // namespace weir::app
