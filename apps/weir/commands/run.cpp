#include "commands/commands.hpp"
#include "running.hpp"

namespace weir::app {

Command run_command() {
  return {
      "run",
      {"JOB"},
      "Runs a job file.",
      with_run_flags({param_flag}),
      {"weir run job.json", "weir run job.json -p input=orders.csv --rejects bad.jsonl --report report.json"},
      [](const Arguments& arguments) {
        const Job job = read_job_file(arguments.operands()[0]);
        return run_job(core::Catalog(plugin_dirs(arguments)), job, arguments);
      }};
}

}  // namespace weir::app
