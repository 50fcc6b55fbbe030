#include <sys/ioctl.h>
#include <unistd.h>

#include "terminal/screen.hpp"

namespace weir::app {

std::optional<std::size_t> terminal_columns(Stream stream) {
  const int number = stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO;
  if (isatty(number) == 0) return std::nullopt;
  winsize size{};
  return ioctl(number, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool is_in_foreground() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground < 0 || foreground == getpgrp();
}

}  // namespace weir::app
