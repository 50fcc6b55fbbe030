#include <weir/endpoint.hpp>
#include <weir/stored_states.hpp>

#include "inspecting/holdings.hpp"
#include "inspecting/state_survey.hpp"
#include "phases/run.hpp"

namespace weir {
namespace core {
namespace {

using FindStates = std::function<void(StateSurvey&)>;

/// As far as they can be read.
std::vector<StoredState> states_found(const FindStates& find) {
  const StateRequest all;
  std::vector<StoredState> states;
  StateSurvey survey(all, states);
  Problems left_to_the_survey_proper;
  left_to_the_survey_proper.attempt({}, {}, [&] { find(survey); });
  return states;
}

/// Gives the run's report, with no secret in what was found.
StoredStates surveyed(Run& run, const std::function<void(StoredStates&)>& work) {
  StoredStates stored;
  run.reporting([&] { work(stored); });
  for (StoredState& state : stored.states) state.place = run.session.secrets.mask(std::move(state.place));
  stored.report = std::move(run.report);
  return stored;
}

void take_states(const StateRequest& request, const FindStates& find, StoredStates& stored) {
  StateSurvey survey(request, stored.states);
  find(survey);
  survey.finish();
}

/// One state of many needs no slot of its own, so removing it lets nothing go.
bool releases(const StateRequest& request) { return request.removes && !request.name; }

// The holdings go first: if they can't, the states that name them stay.
void survey_job(Run& run, const StateRequest& request, StoredStates& stored) {
  if (request.source) throw mistake("a job names its own sources, so it takes no other");
  run.read_job();
  run.create_steps();
  run.list_tables();
  States& states = run.states();
  if (states.empty()) {
    throw mistake("no source of this job remembers").with_hint(R"(one with "incremental" or "cursor" does)");
  }
  if (!states.keeper_of(states.all().front())) states.check_rules();
  if (request.removes) states.lock();
  const FindStates find = [&](StateSurvey& survey) {
    for (const SourceState& state : states.all()) survey.add(*states.keeper_of(state), state.names());
  };
  const Rounds& rounds = run.session.rounds;
  if (!rounds.home.empty()) {
    const weir_owner owner{rounds.home.c_str(), rounds.job.c_str()};
    stored.holdings = survey_holdings(run.session, run.spec, owner, states_found(find), releases(request));
  }
  take_states(request, find, stored);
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

/// `run` has the job of job_writing_to().
std::vector<std::string> holdings_at(const Host& host, Run& run, const std::string& location,
                                     const StateRequest& request, const FindStates& find) {
  Problems no_source;
  run.read_job(no_source);
  if (run.spec.steps.empty() || !keeps_states(run.spec.steps.front())) {
    run.spec.steps.clear();
    run.spec.state.path = location;
  }
  find_owner(run.session, run.spec);

  Endpoint source = changes_at(host, *request.source);
  if (!source.report.ok()) throw mistake(source.report.error());
  source.set("tables", "*");
  Secrets& secrets = run.session.secrets;
  const JobSpec reading =
      read_job(Job().source(source.component, source.options), host.catalog(), {}, secrets);
  return survey_holdings(run.session, reading, {run.session.rounds.home.c_str(), nullptr}, states_found(find),
                         releases(request));
}

void survey_place(const Host& host, Run& run, const std::string& location, const StateRequest& request,
                  StoredStates& stored) {
  const FindStates find = [&](StateSurvey& survey) { survey.add_all(*keeper_at(run, location)); };
  if (request.source) stored.holdings = holdings_at(host, run, location, request, find);
  // A first run that was killed may have left a slot, and no file.
  const bool is_missing = location.find("://") == std::string::npos && !run.local.facts(location);
  if (!is_missing || stored.holdings.empty()) take_states(request, find, stored);
}

}  // namespace
}  // namespace core

StoredStates states_of(const Host& host, const Job& job, const StateRequest& request,
                       const Context& context) {
  core::Run run(host.catalog(), job, context);
  return core::surveyed(run, [&](StoredStates& stored) { core::survey_job(run, request, stored); });
}

StoredStates states_at(const Host& host, const std::string& location, const StateRequest& request,
                       const Context& context) {
  const Job job = core::job_writing_to(host, location);
  core::Run run(host.catalog(), job, context);
  return core::surveyed(
      run, [&](StoredStates& stored) { core::survey_place(host, run, location, request, stored); });
}

}  // namespace weir
