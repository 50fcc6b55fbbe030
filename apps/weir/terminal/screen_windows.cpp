#include <windows.h>

#include "terminal/screen.hpp"

namespace weir::app {

std::optional<std::size_t> terminal_columns(Stream stream) {
  HANDLE handle = GetStdHandle(stream == Stream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  // A console too old for escape codes is taken for a file.
  if (!GetConsoleMode(handle, &mode) || !SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return std::nullopt;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return GetConsoleScreenBufferInfo(handle, &screen) ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

bool is_in_foreground() { return true; }

}  // namespace weir::app
