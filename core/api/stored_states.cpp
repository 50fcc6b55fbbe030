#include <weir/endpoint.hpp>
#include <weir/stored_states.hpp>

#include "inspecting/state_survey.hpp"
#include "phases/run.hpp"

namespace weir {
namespace core {
namespace {

/// Gives the run's report, with no secret in what was found.
StoredStates surveyed(Run& run, const StateRequest& request, const std::function<void(StateSurvey&)>& find) {
  StoredStates stored;
  run.reporting([&] {
    StateSurvey survey(request, stored.states);
    find(survey);
    survey.finish();
  });
  for (StoredState& state : stored.states) state.place = run.session.secrets.mask(std::move(state.place));
  stored.report = std::move(run.report);
  return stored;
}

void survey_job(Run& run, const StateRequest& request, StateSurvey& survey) {
  run.read_job();
  run.create_steps();
  run.list_tables();
  States& states = run.states();
  if (states.empty()) {
    throw mistake("no source of this job remembers").with_hint(R"(one with "incremental" or "cursor" does)");
  }
  if (!states.keeper_of(states.all().front())) states.check_rules();
  if (request.removes) states.lock();
  for (const SourceState& state : states.all()) survey.add(*states.keeper_of(state), state.names());
}

/// A job of one destination, if the location names one.
Job job_writing_to(const Host& host, const std::string& location) {
  Endpoint endpoint = destination_at(host, location);
  if (!endpoint.report.ok()) return {};
  if (endpoint.found.info->option("table")) endpoint.set("table", "any");
  return Job().destination(endpoint.component, endpoint.options);
}

std::unique_ptr<Keeper> keeper_at(Run& run, const std::string& location) {
  FileSystem& files = run.local;
  if (is_state_file(files, location)) return file_keeper(run.session, location);
  Problems no_source;  // The job is not to be run.
  run.read_job(no_source);
  const StepSpec* step = run.spec.steps.empty() ? nullptr : &run.spec.steps.front();
  const bool is_file = !step || step->options.find("path");
  if (is_file && !files.facts(location)) throw failure("there is no such file").in_file(location);
  if (step && !step->has_options()) no_source.throw_if_any();
  if (step && keeps_states(*step)) return database_keeper(run.session, *step);
  throw failure("it is no job, no database and no state file, or else it is damaged")
      .in_file(location)
      .with_hint("a run with --from-start replaces a damaged state");
}

}  // namespace
}  // namespace core

StoredStates states_of(const Host& host, const Job& job, const StateRequest& request,
                       const Context& context) {
  core::Run run(host.catalog(), job, context);
  return core::surveyed(run, request,
                        [&](core::StateSurvey& survey) { core::survey_job(run, request, survey); });
}

StoredStates states_at(const Host& host, const std::string& location, const StateRequest& request,
                       const Context& context) {
  const Job job = core::job_writing_to(host, location);
  core::Run run(host.catalog(), job, context);
  return core::surveyed(run, request, [&](core::StateSurvey& survey) {
    const std::unique_ptr<core::Keeper> keeper = core::keeper_at(run, location);
    survey.add_all(*keeper);
  });
}

}  // namespace weir
