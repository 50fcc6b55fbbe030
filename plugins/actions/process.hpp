// Running another program. All of this plugin's platform code is behind this.
#pragma once

#include <weir/services.hpp>

namespace weir::actions {

/// Runs a program to its end, with no input and with its output on standard error, and throws a failure
/// unless it exits with 0. If the run is cancelled first, ends the program and whatever that started, and
/// throws Stopped.
void run_process(const TextList& command, Services services);

}  // namespace weir::actions
