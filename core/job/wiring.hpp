// Which step reads which.
#pragma once

#include "job/spec.hpp"
#include "messages/problem.hpp"

namespace weir::core {

/// Sets each step's links from its `from`, its `with` and its position. Gives the steps' indices, each after
/// those that it reads.
std::vector<std::size_t> wire(std::vector<StepSpec>& steps, const Substitution& substitution,
                              Problems& problems);

}  // namespace weir::core
