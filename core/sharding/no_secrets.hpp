// A plan's folder holds the job's text and its parameters, so neither may hold a secret.
#pragma once

#include "job/spec.hpp"
#include "messages/problem.hpp"

namespace weir::core {

/// Adds a mistake for each secret that doesn't come from ${env.NAME}. `params` are those that were given.
void check_no_secrets(const Job& job, const JobSpec& spec, const std::map<std::string, std::string>& params,
                      Problems& problems);

}  // namespace weir::core
