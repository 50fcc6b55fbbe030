// A run that ends as a killed process does.
#pragma once

#include <functional>

namespace weir::verifying {

/// Runs `body` in a copy of this process, which `body` ends with die(), and waits for that. Where processes
/// can't be copied, it skips the check.
void in_a_process_that_dies(const std::function<void()>& body);

/// No destructor runs, and no buffer is written.
[[noreturn]] void die();

}  // namespace weir::verifying
