#include <fmt/core.h>

#include "messages/wording.hpp"
#include "planning/blame.hpp"
#include "run.hpp"
#include "sharding/division.hpp"
#include "sharding/inputs.hpp"
#include "sharding/no_secrets.hpp"
#include "sharding/rules.hpp"
#include "sharding/sharding.hpp"

namespace weir::core {
namespace {

Manifest manifest_of(const Run& run, const PlanRequest& request) {
  const Context& context = run.session.context;
  Manifest manifest{.id = random_name() + random_name(),
                    .shards = request.shards,
                    .directory = fs::current_path().string(),
                    .job_name = run.job.contents().name,
                    .job_checksum = checksum(run.job.contents().text),
                    .plugins = plugins_of(run.spec),
                    .threads = context.threads,
                    .report = context.report,
                    .rejects = context.rejects,
                    .max_rejects = context.max_rejects,
                    .max_rejects_percent = context.max_rejects_percent,
                    .min_rows = context.min_rows};
  for (const auto& [name, value] : context.params) manifest.params[name] = value.text;
  for (const auto& folder : request.plugin_dirs)
    manifest.plugin_dirs.push_back(fs::absolute(folder).string());
  const std::string json = manifest.to_json();
  if (utf8_prefix(json) < json.size()) {
    throw mistake(
        "a plan needs the current directory, the parameters and the names on its command line in UTF-8");
  }
  return manifest;
}

void check_nothing_remembers(Run& run, Problems& problems) {
  for (const SourceState& state : run.states().all()) {
    problems.all.push_back(problem_in(
        state.source.spec,
        mistake("it remembers what it has read, and a plan keeps no state").with_hint("use `weir run`")));
  }
}

void check_can_be_sharded(Run& run, const Manifest& manifest) {
  Problems problems;
  check_nothing_remembers(run, problems);
  if (run.session.context.commit_rows > 0)
    problems.add(mistake("a plan is committed once, and not by its rows"), {});
  if (run.states().empty()) run.check_states();
  check_steps(run.job, run.plan(), problems);
  check_no_secrets(run.job, run.spec, manifest.params, problems);
  problems.throw_if_any();
}

void write_plan(Run& run, const PlanFolder& folder, const InputSurvey& survey) {
  std::size_t busy = 0;
  folder.create([&] { busy = survey.write(folder, run.plan().sources_in_order()); });
  const std::size_t shards = folder.manifest().shards;
  if (busy == shards) return;
  run.session.log(
      Level::Note,
      fmt::format("the input can be cut for only {} of the {}; the others are empty, and must still be run",
                  busy, count_of(shards, "shard")));
}

}  // namespace

Report make_plan(const Catalog& catalog, const Job& job, const Context& context, const PlanRequest& request) {
  Run run(catalog, job, context);
  Manifest manifest;
  const auto validate = [&] {
    PlanFolder::check_unused(request.folder);
    run.read_job();
    run.create_steps();
    run.open_report();
    manifest = manifest_of(run, request);
    check_can_be_sharded(run, manifest);
  };
  const auto work = [&] {
    run.act_before();
    Problems problems;
    run.list_tables();
    check_nothing_remembers(run, problems);  // Only now is it known of each table.
    problems.throw_if_any();

    InputSurvey survey(request.shards);
    run.bind([&](Node& source) { survey.open(source); });
    Division(run.plan(), manifest).check(problems);
    problems.throw_if_any();
    manifest.columns_checksum = columns_checksum(run.plan());
    run.session.check_stop();
    write_plan(run, PlanFolder(request.folder, manifest, job), survey);
  };
  carry_out(run, {validate, work});
  // Otherwise the report is the commit's to write.
  if (!run.report.ok()) run.write_report();
  return std::move(run.report);
}

}  // namespace weir::core
