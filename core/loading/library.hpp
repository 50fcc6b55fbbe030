#pragma once

#include <weir/abi/plugin.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weir::core {

/// Loads a plugin into this process, for good: chunks hold its release callbacks. A truncated file kills the
/// process, so load only what has been probed. Throws a failure that says why it is no plugin.
const weir_plugin& load_plugin(const std::filesystem::path& file);

/// The symbols that a library defines for others.
std::vector<std::string> exported_names(const std::filesystem::path& file);

}  // namespace weir::core
