// The part of States that follows the rows. states.cpp has what comes before.
#include "planning/blame.hpp"
#include "state/numbered_files.hpp"
#include "state/states.hpp"

namespace weir::core {
namespace {

/// The destination whose transaction takes a state. Null if it is kept in a file, or that database gets no
/// rows.
Node* home_among(const std::vector<Node*>& open, const Route& route) {
  const auto found = std::ranges::find_if(open, [&](const Node* node) {
    return node->has_work() && node->target && route.is_at_home(*node->target) && keeps_states(node->spec);
  });
  return found == open.end() ? nullptr : *found;
}

void announce_last_commit(const Node& destination) {
  const Instance& instance = *destination.instance;
  const auto* table = instance.extension<weir_destination_state>();
  if (table && destination.has_work()) blaming(destination.spec, [&] { instance.call(table->complete); });
}

}  // namespace

void States::begin(const Node& source) {
  if (current_) current_->reading = SourceState::Reading::Ended;
  const auto found = by_source_.find(&source);
  current_ = found == by_source_.end() ? nullptr : found->second;
  if (current_) current_->reading = SourceState::Reading::Begun;
}

std::optional<std::uint64_t> States::records_to_stop(std::uint64_t least) {
  if (!current_) return least;
  const std::uint64_t records = current_->records();
  std::optional<std::uint64_t> stop;
  blaming(current_->source.spec, [&] { stop = current_->memory->next_stop(records + least); });
  if (!stop) return std::nullopt;
  return *stop - records;
}

void States::advance() {
  if (current_) blaming(current_->source.spec, [&] { current_->memory->reached(current_->records()); });
}

bool States::has_news() const {
  if (empty() || has_plain_rows_ || resumes_) return true;
  return std::ranges::any_of(states_, [](const SourceState& state) {
    return state.records() > 0 || state.is_new() || state.header().load;
  });
}

void States::end_sources() {
  current_ = nullptr;
  for (SourceState& state : states_) state.reading = std::max(state.reading, SourceState::Reading::Ended);
}

void States::store(const std::vector<Node*>& open, bool is_last) {
  if (empty()) return;
  CommitFacts facts{session_.run_number, numbers_any_file(session_, job_)};
  if (is_last) {
    end_sources();
    for (const Node* node : open) announce_last_commit(*node);
  } else {
    facts.load = load_;
  }
  for (SourceState& state : states_) {
    std::optional<StateChange> change = state.save(facts);
    if (!change) continue;
    if (Node* home = home_among(open, state.route)) {
      store_with_rows(*home, *change);
    } else {
      unstored_[keeper_of(state)].push_back(std::move(*change));
    }
  }
}

bool States::is_home(const Node& destination) const {
  if (!destination.target) return false;
  return std::ranges::any_of(
      states_, [&](const SourceState& state) { return state.route.is_at_home(*destination.target); });
}

void States::committed() {
  for (const auto& [keeper, changes] : unstored_) keeper->store(changes);
  unstored_.clear();
  for (SourceState& state : states_) state.committed();
}

void States::store_without_rows() {
  end_sources();
  for (SourceState& state : states_) {
    std::optional<StateChange> change = state.save({});
    if (change) unstored_[keeper_of(state)].push_back(std::move(*change));
  }
  committed();
  for (const SourceState& state : states_) {
    const Instance& instance = *state.source.instance;
    if (!instance.extension<weir_source_holdings>()) continue;
    blaming(state.source.spec, [&] { instance.call(instance.source().committed, std::uint64_t{0}); });
  }
}

void States::tidy() {
  for (SourceState& state : states_) state.tidy(*keeper_of(state));
}

}  // namespace weir::core
