// Which steps can take part in a job in shards, as abi/shards.h lays down.
#pragma once

#include "planning/plan.hpp"

namespace weir::core {

/// Adds a mistake for each step that can't.
void check_steps(const Job& job, Plan& plan, Problems& problems);

/// For an input that shows itself a pipe only once `before` has run.
Error pipe_refused(const std::string& name);

bool is_encoded_in_shards(const Node& destination);

}  // namespace weir::core
