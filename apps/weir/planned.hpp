// What `shard` and `commit` have in common.
#pragma once

#include <functional>

#include "running.hpp"
#include "sharding/sharding.hpp"

namespace weir::app {

std::vector<Flag> planned_flags();

/// Opens the plan that the first operand names, moves to the directory in which it was made, and does `work`
/// there. Gives the exit status.
int work_on_plan(
    const Arguments& arguments,
    const std::function<Report(const core::Catalog&, const core::PlanFolder&, const Context&)>& work);

}  // namespace weir::app
