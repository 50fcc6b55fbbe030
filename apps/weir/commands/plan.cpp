#include <fmt/core.h>

#include "commands/commands.hpp"
#include "running.hpp"
#include "sharding/sharding.hpp"

namespace weir::app {
namespace {

int plan(const Arguments& arguments) {
  const auto shards = arguments.number("shards", 1);
  const std::string folder = arguments.text("dir").value_or("");
  if (!shards || folder.empty()) {
    throw mistake(shards ? "--dir DIR is missing" : "--shards N is missing")
        .with_hint("usage: weir plan JOB --shards N --dir DIR");
  }
  if (*shards > core::max_shards)
    throw mistake(fmt::format("a plan may have {} shards at most", core::max_shards));
  const core::PlanRequest request{folder, static_cast<std::size_t>(*shards), plugin_dirs(arguments)};
  const Job job = read_job_file(arguments.operands()[0]);
  return conclude(core::make_plan(core::Catalog(request.plugin_dirs), job, context_from(arguments), request));
}

}  // namespace

Command plan_command() {
  return {"plan",
          {"JOB"},
          "Cuts a job into shards, for several machines to run.\n"
          "It runs `before`, infers the columns from the whole input, and writes a plan in DIR. Then run "
          "`weir shard` "
          "for each shard, and `weir commit`, which writes the report and the rejects.",
          with_run_flags(
              {{"shards", "N", "Cuts the job into this many. Required."},
               {"dir", "DIR",
                "A new folder, which every machine can reach, for the plan and the staged rows. Required."},
               param_flag}),
          {"weir plan job.json --shards 100 --dir /shared/plan --rejects bad.jsonl"},
          plan};
}

}  // namespace weir::app
