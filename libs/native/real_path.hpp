// One spelling for the many that lead to a file.
#pragma once

#include <filesystem>

namespace weir::native {

/// An absolute path with no link in it, to a file that need not exist yet. Where it sets `error`, it gives
/// the path as far as that could be worked out.
std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error);

}  // namespace weir::native
