// Standard error: messages, and below them a line that is drawn again and again. Any thread may call these.
#pragma once

#include <string_view>

namespace weir::app {

/// Replaces the line. It is cut to the screen; empty text removes it.
void show_status(std::string_view text);

/// Removes the line, and writes `text` in its place.
void write_error_stream(std::string_view text);

}  // namespace weir::app
