// What the commands that run a job have in common.
#pragma once

#include <weir/context.hpp>
#include <weir/report.hpp>

#include "command.hpp"
#include "job/contents.hpp"
#include "loading/catalog.hpp"

namespace weir::app {

inline const Flag param_flag{"param", "NAME=VALUE", "Sets one of the job's parameters.", 'p', true};
inline const Flag quiet_flag{"quiet", "", "Shows nothing but errors.", 'q'};

/// `flags`, and then those for threads, the report, bad rows and quiet.
std::vector<Flag> with_run_flags(std::vector<Flag> flags);

/// Those of --plugin-dir. Throws a mistake if one is no folder.
std::vector<std::filesystem::path> plugin_dirs(const Arguments& arguments);

Job read_job_file(const std::string& path);

/// From whichever of the flags above the command has. Notes and progress go to standard error, a signal
/// requests a stop, and a crash is explained.
Context context_from(const Arguments& arguments);

/// Shows a report's errors, and gives the exit status.
int conclude(const Report& report);

/// Runs a job, and gives the exit status.
int run_job(const core::Catalog& catalog, const Job& job, const Arguments& arguments);

/// To standard output. Throws a failure if it can't.
void print(std::string_view text);
/// To standard error, as `label: message`.
void say(std::string_view label, std::string_view message);

}  // namespace weir::app
