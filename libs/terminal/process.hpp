// What weir's programs, unlike its library, do to their process.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

namespace weir::app {

/// Call it first.
void set_up_process();

/// From the first call on, an interrupt or a termination requests a stop. A second one ends the process at
/// once, unless it is an echo of the first.
std::stop_token stop_on_signals();

/// The exit status for the signal that came, if one did.
std::optional<int> signal_status();
/// The one for a reader that has closed the pipe.
int closed_pipe_status();

}  // namespace weir::app
