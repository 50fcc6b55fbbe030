// What a person at a terminal sees of a run: a line while it lasts, and a table of its steps afterwards.
#pragma once

#include <functional>
#include <weir/context.hpp>
#include <weir/report.hpp>

#include "command.hpp"

namespace weir::app {

/// Whether standard error is a terminal, and --quiet is not given.
bool is_watched(const Arguments& arguments);

/// For Context::progress. It draws nothing in the first moments, which are all that most runs take.
std::function<void(const Progress&)> progress_line();

/// To standard error.
void show_steps(const Report& report);

}  // namespace weir::app
