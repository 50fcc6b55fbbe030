// The part of States that comes before the first row. states_at_commit.cpp has the rest.
#include "state/states.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "messages/percent_decoding.hpp"
#include "planning/blame.hpp"
#include "state/gone_tables.hpp"
#include "state/numbered_files.hpp"
#include "state/state_rules.hpp"

namespace weir::core {
namespace {

/// Where a source stands in the job, and which of that step's outputs it is, if the step stands for several.
std::pair<std::size_t, std::string> place_in_job(const JobSpec& job, const Node& source) {
  const std::string& id = source.spec.id;
  const auto same = std::ranges::find(job.steps, id, &StepSpec::id);
  if (same != job.steps.end()) return {same - job.steps.begin(), ""};
  const auto pattern = std::ranges::find_if(job.steps, [&](const StepSpec& step) {
    return step.info.role == Role::Source && id.starts_with(step.id + ":");
  });
  if (pattern == job.steps.end()) throw bug("a source is not in its job");
  return {pattern - job.steps.begin(), id.substr(pattern->id.size() + 1)};
}

/// A source whose folder or database has been renamed has a new state, and the user may not expect that.
void note_namesakes(const std::deque<SourceState>& states, Keeper& keeper) {
  if (std::ranges::all_of(states, &SourceState::is_stored)) return;
  std::vector<std::string> others = keeper.names();
  for (const SourceState& state : states) std::erase(others, state.name());
  for (const SourceState& state : states) {
    const std::size_t arrow = state.name().rfind(destination_mark);
    if (state.is_stored() || arrow == std::string::npos) continue;
    const std::string ending = state.name().substr(arrow);
    const auto other =
        std::ranges::find_if(others, [&](const std::string& name) { return name.ends_with(ending); });
    if (other == others.end()) continue;
    state.source.services.log(
        Level::Note, fmt::format(R"({} has no state yet, and reads everything; "{}" is another source's)",
                                 state.source.spec.subject, *other));
  }
}

std::string new_load_id() {
  std::random_device dice;
  return fmt::format("{:08x}{:08x}", dice(), dice());
}

}  // namespace

void States::find() {
  states_.clear();
  by_source_.clear();
  has_plain_rows_ = false;
  std::set<std::string> taken;
  for (Node& node : plan_.nodes()) {
    if (node.role() != Role::Source) continue;
    const auto [position, output] = place_in_job(job_, node);
    std::unique_ptr<Memory> memory;
    blaming(node.spec, [&] { memory = memory_of(node); });
    if (!memory) {
      has_plain_rows_ = has_plain_rows_ || feeds_destination(job_, position);
      continue;
    }
    Route route = route_from(session_, job_, position, node.spec);
    std::vector<std::string> names = state_names(node.spec, memory->describe(), route);
    for (const auto& identity : memory->other_identities()) {
      std::ranges::move(state_names(node.spec, {identity}, route), std::back_inserter(names));
    }
    if (!job_.state.name.empty())
      names = {storable(percent_decoded(job_.state.name) + (output.empty() ? "" : ":" + output))};
    for (auto& name : names) {
      if (taken.contains(name)) name += storable(" (" + node.spec.id + ")");
    }
    taken.insert(names.begin(), names.end());
    by_source_[&node] = &states_.emplace_back(node, std::move(memory), std::move(route), std::move(names));
  }
  session_.remembers = !empty();
}

void States::check_rules() const {
  Problems problems;
  if (empty() && !plan_.awaits_tables()) warn_of_unused_state(session_, job_);
  for (const SourceState& state : states_) {
    check_route(session_, job_, state.source.spec, state.memory->describe(), state.route, problems);
  }
  problems.throw_if_any();
}

bool States::is_exactly_once() const {
  if (empty() || has_plain_rows_) return false;
  return std::ranges::all_of(states_, [](const SourceState& state) {
    return std::ranges::all_of(state.route.ends, [&](const RouteEnd& end) {
      return state.route.is_at_home(end.target) || replaces_numbered_files(end.step);
    });
  });
}

void States::lock() {
  Keeper* keeper = empty() ? nullptr : keeper_of(states_.front());
  if (keeper) keeper->lock(states_.front().name());
}

void States::load(SourceState& state) {
  blaming(state.source.spec, [&] {
    state.recall(*keeper_of(state), session_.is_from_start());
    follow_tables(session_, state, keepers_);
  });
}

void States::recall() {
  if (empty()) return;
  only_looks_ = false;
  if (states_.front().route.home && !job_.state.path.empty()) {
    session_.log(Level::Note, fmt::format("the state is kept in {}, with the rows, and not in {}",
                                          keeper_of(states_.front())->place(), job_.state.path));
  }
  lock();
  for (SourceState& state : states_) load(state);
  remove_orphans(session_, states_, keepers_);
  if (!session_.is_from_start()) note_namesakes(states_, *keeper_of(states_.front()));
  resume_load();
  number_run();
}

void States::look() {
  for (SourceState& state : states_) {
    Keeper* keeper = keeper_of(state);
    if (!keeper) continue;
    try {
      keeper->has_table(state.route.home ? state.route.home->target.table : "");
    } catch (const Problems& unreachable) {
      session_.log(Level::Note, fmt::format("the state can't be read, so all the input counts as new: {}",
                                            unreachable.what()));
      break;
    }
    load(state);
    if (state.is_new()) continue;
    state.source.services.log(
        Level::Note,
        state.source.spec.subject + " gives only what no run has loaded; --from-start shows it all");
  }
  number_run();
}

void States::resume_load() {
  load_ = {new_load_id(), session_.is_from_start()};
  std::set<std::pair<std::string, std::string>> begun;
  for (SourceState& state : states_) {
    const auto& unfinished = state.header().load;
    if (!unfinished) continue;
    resumes_ = true;
    load_ = {unfinished->id, unfinished->is_from_start};
    for (const auto& [database, table] : unfinished->begun) {
      const bool is_at_home = database.empty() && state.route.home;
      begun.emplace(is_at_home ? state.route.home->target.database : database, table);
    }
    // Where the keeper can't lock, the run that writes these files may still be under way.
    if (!unfinished->outputs.empty()) state.store_alone(*keeper_of(state), {});
    for (const auto& output : unfinished->outputs) cut_back(session_, job_, output);
  }
  if (resumes_) session_.log(Level::Note, "going on with the load that an earlier run left unfinished");
  if (resumes_ || job_.commit) session_.load = {load_.id, resumes_, std::move(begun)};
}

void States::number_run() {
  if (empty()) return;
  std::uint64_t last = 0;
  for (const SourceState& state : states_) last = std::max(last, state.header().run);
  session_.run_number = last + 1;
  skip_used_numbers(session_, job_, std::ranges::any_of(states_, &SourceState::has_lost_header));
  for (Node* node : plan_.destinations()) node->services.number_output();
}

void States::open(Node& source) {
  if (!source.outputs.empty()) return;
  const auto found = by_source_.find(&source);
  if (found == by_source_.end()) {
    open_source(source);
    return;
  }
  SourceState& state = *found->second;
  Circumstances circumstances{.saves_midway = static_cast<bool>(job_.commit),
                              .only_looks = only_looks_,
                              .resumes = state.header().load.has_value()};
  for (const RouteEnd& end : state.route.ends) circumstances.targets.push_back(end.target);
  state.memory->open(circumstances);
}

bool States::is_idle() {
  if (empty() || has_plain_rows_ || resumes_ || session_.is_from_start()) return false;
  return std::ranges::all_of(states_, [&](SourceState& state) {
    blaming(state.source.spec, [&] { open(state.source); });
    return state.memory->is_idle();
  });
}

}  // namespace weir::core
