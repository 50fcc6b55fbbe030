// `weir plugin verify`. The plugin is never loaded into this process: the program starts itself again for
// each check, in a scratch folder, so that a crash or a hang is a finding like any other.
#pragma once

#include "verifying/request.hpp"

namespace weir::verifying {

/// The one argument of such a process is this, and then the scratch folder.
inline constexpr std::string_view check_flag = "--verify-in=";

/// Prints the findings as they come, and gives the exit status.
int verify(Request request);

/// The other process's side.
[[noreturn]] void run_check(const std::filesystem::path& scratch);

}  // namespace weir::verifying
