#include "state/state_rules.hpp"

#include <fmt/core.h>

#include "planning/blame.hpp"
#include "state/numbered_files.hpp"

namespace weir::core {
namespace {

struct RouteRules {
  void check_transform(const StepSpec& step) const {
    if (step.info.is(WEIR_LIMITS)) {
      throw mistake(fmt::format("{}, so the rows that {} turns away would never be read again", premise(),
                                quote(step.info.name)))
          .with_hint("remove this step; `weir preview` shows a few rows and remembers nothing");
    }
    if (!job.commit || step.info.is(WEIR_STATELESS)) return;
    throw mistake(
        fmt::format("what {} gives may depend on all the rows before, and a run that resumes after a "
                    "commit of {} would not see those",
                    quote(step.info.name), source.subject))
        .with_hint(R"(remove "commit" or --commit-rows, or move this step to a later job)");
  }

  void check_file(const StepSpec& step) const {
    const Setting* mode = step.options.find("mode");
    const bool appends = mode && mode->text == "append";
    if (appends || numbers_its_files(step) ||
        session.files(step.storage).is_stream(step.options.find("path")->text))
      return;
    const char* also = step.info.is(WEIR_APPENDS) ? R"(, or set "mode" to "append")" : "";
    throw mistake(premise() + ", so each run would replace this file with only the new rows")
        .in_option("path")
        .with_hint(fmt::format("put {{run}} in the path{}", also));
  }

  void check_end(const RouteEnd& end) const {
    const WriteTarget& target = end.target;
    const std::string it = target.mode.empty() ? "this destination" : "the mode " + quote(target.mode);
    const Setting* path = end.step.options.find("path");
    if (end.step.info.is(WEIR_FILES)) {
      check_file(end.step);
    } else if (path && has_run_number(path->text)) {
      throw mistake("{run} names files, and a database is the same from run to run").in_option("path");
    }
    if (target.needs_all_rows && job.commit) {
      throw mistake(it + " must see all the rows in one run, and one that resumes after a commit would not")
          .in_option("mode")
          .with_hint(R"(remove "commit" or --commit-rows)");
    }
    if (target.drops_earlier && !session.is_from_start()) {
      throw mistake(fmt::format("{}, so {} would drop what earlier runs loaded", premise(), it))
          .in_option("mode")
          .with_hint("add --from-start to read everything again, or choose another mode");
    }
    if (target.replaces_by_key && said.parts_keys) {
      throw mistake(
          fmt::format("{} needs all of a key's rows, and {} gives only the new ones", it, source.subject))
          .in_option("mode")
          .with_hint(R"(use the mode "upsert", or read everything each time)");
    }
    if (said.rereads && !target.merges_by_key) {
      throw mistake(
          fmt::format("{} reads some rows again, and {} would store them twice", source.subject, it))
          .in_option("mode")
          .with_hint(R"(write to a database in a mode with a "key", such as "upsert")");
    }
  }

  std::string premise() const { return source.subject + " remembers what it has read"; }

  const Session& session;
  const JobSpec& job;
  const StepSpec& source;
  const Remembering& said;
};

}  // namespace

void check_route(const Session& session, const JobSpec& job, const StepSpec& source, const Remembering& said,
                 const Route& route, Problems& problems) {
  const RouteRules rules{session, job, source, said};
  if (!route.home && job.state.path.empty()) {
    problems.all.push_back(problem_in(
        source, mistake("it remembers what it has read, and the job has no database to keep that in")
                    .with_hint(R"(add --state FILE, or "state": {"path": "FILE"} to the job)")));
  } else if (!route.home && session.files().is_stream(job.state.path)) {
    problems.add(mistake("a state needs a regular file").in_file(job.state.path), {});
  }
  if (route.side_reader) {
    problems.all.push_back(problem_in(
        *route.side_reader, mistake(rules.premise() + ", so this side input would have only the new rows")
                                .in_option("with")
                                .with_hint("give it a source of its own, which reads everything")));
  }
  for (const StepSpec* step : route.transforms)
    blaming(*step, problems, [&] { rules.check_transform(*step); });
  for (const RouteEnd& end : route.ends) blaming(end.step, problems, [&] { rules.check_end(end); });
}

void warn_of_unused_state(Session& session, const JobSpec& job) {
  const auto warn = [&](const std::string& consequence) {
    session.log(Level::Warning, R"(no source has "incremental" or "cursor", so )" + consequence);
  };
  if (!job.state.path.empty()) warn("nothing is kept in " + job.state.path);
  if (numbers_any_file(session, job)) warn("no runs are counted, and {run} stays in the path as it is");
}

}  // namespace weir::core
