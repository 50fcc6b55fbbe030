// Files with {run} in their path. They are committed before the state, so a kill may leave rows in them that
// the state has not passed. A retry has the same number, and replaces them. A run that resumes has the next
// number, and first cuts the files back to what the state says.
#pragma once

#include "planning/node.hpp"
#include "state/header.hpp"

namespace weir::core {

bool numbers_its_files(const StepSpec& step);
bool replaces_numbered_files(const StepSpec& step);
/// Whether anything that the job writes is named by the run.
bool numbers_any_file(const Session& session, const JobSpec& job);

/// Moves the session's number past every file that is there, if the count of runs is lost or a later number
/// is in use. Otherwise a file with this number is left from a run that failed.
void skip_used_numbers(Session& session, const JobSpec& job, bool is_count_lost);

/// For a destination that has prepared.
NumberedOutput numbered_output(const Node& destination);
void cut_back(Session& session, const JobSpec& job, const NumberedOutput& output);

}  // namespace weir::core
