// MinGW's std::filesystem knows no links, and takes \\server\share for a folder on the current drive.
#include "native/real_path.hpp"
#include "native/win32.hpp"

namespace weir::native {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file, or its file system can't tell.
std::wstring final_path(const fs::path& path) {
  const Handle file = open_existing(path, 0);
  if (!file) return {};
  std::wstring text = filled_by(
      [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file.get(), buffer, size, 0); });
  if (constexpr std::wstring_view share = LR"(\\?\UNC\)"; text.starts_with(share))
    return text.replace(0, share.size(), LR"(\\)");
  if (constexpr std::wstring_view verbatim = LR"(\\?\)"; text.starts_with(verbatim))
    return text.substr(verbatim.size());
  return text;
}

fs::path without_links(const fs::path& full) {
  if (std::wstring real = final_path(full); !real.empty()) return real;
  return full.has_relative_path() ? without_links(full.parent_path()) / full.filename() : full;
}

}  // namespace

fs::path real_path(const fs::path& path, std::error_code& error) {
  error.clear();
  const std::wstring full = full_path(path);
  if (full.empty()) {
    error.assign(static_cast<int>(GetLastError()), std::system_category());
    return path;
  }
  if (is_device(full)) return full;
  fs::path real = without_links(full);
  // A server that is out of reach must not turn into a folder of its name.
  if (!real.has_root_name() && !real.native().starts_with(LR"(\\)")) {
    error.assign(ERROR_BAD_NETPATH, std::system_category());
    return full;
  }
  return real;
}

}  // namespace weir::native
