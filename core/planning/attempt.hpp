// What every way of working on a job shares: how it begins, and how what goes wrong reaches its report.
#pragma once

#include <weir/report.hpp>

#include "job/spec.hpp"
#include "planning/session.hpp"

namespace weir::core {

/// Gives the session the job's parameters and manner of input, and logs the job's warnings.
void adopt(Session& session, const JobSpec& spec);

/// Runs a phase, and puts what goes wrong in the report. Gives whether nothing did.
bool attempt(Report& report, const Session& session, const Job& job, const std::function<void()>& phase);

}  // namespace weir::core
