// Where this copy of weir is.
#pragma once

#include <filesystem>

namespace weir::core {

/// The folder above that of the program, or of the embedding library: an installed tree, wherever it has been
/// moved, or a build tree. It is never relative; a failure is thrown instead.
std::filesystem::path own_prefix();

}  // namespace weir::core
