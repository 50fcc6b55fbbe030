#include "terminal/status_line.hpp"

#include <cstdio>
#include <mutex>

#include "terminal/characters.hpp"
#include "terminal/style.hpp"

namespace weir::app {
namespace {

std::mutex mutex;
std::size_t shown_width = 0;

/// Spaces wipe the old line, so that no escape code is needed. The cursor rests at the line's start, where
/// whatever else writes to the terminal would expect it.
std::string drawn_over(std::string_view text) {
  const std::size_t width = width_of(text);
  if (width == 0 && shown_width == 0) return {};
  std::string out(text);
  out.append(shown_width - std::min(shown_width, width), ' ') += '\r';
  shown_width = width;
  return out;
}

void write(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void show_status(std::string_view text) {
  // The last column is left free, as some terminals wrap once it is filled.
  const std::size_t room = Style::of(Stream::Error).width - 1;
  const std::scoped_lock lock(mutex);
  shown_width = std::min(shown_width, room);
  write(drawn_over(fitted(text, room)));
}

void write_error_stream(std::string_view text) {
  const std::scoped_lock lock(mutex);
  write(drawn_over("").append(text));
}

}  // namespace weir::app
