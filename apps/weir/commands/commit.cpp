#include "commands/commands.hpp"
#include "planned.hpp"

namespace weir::app {

Command commit_command() {
  return {"commit",
          {"DIR"},
          "Writes the rows of all a plan's shards.\n"
          "The result is that of `weir run`. It runs `after`, and clears the staged rows. Repeating it, even "
          "after a "
          "kill, adds no row twice.",
          planned_flags(),
          {"weir commit /shared/plan"},
          [](const Arguments& arguments) { return work_on_plan(arguments, core::commit_plan); }};
}

}  // namespace weir::app
