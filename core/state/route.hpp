// Where the rows of a source that remembers go, and so what its state is called and where it is kept. All
// this comes from the job as it is written, since a state is loaded before any step is bound.
#pragma once

#include <weir/state.hpp>

#include "planning/node.hpp"

namespace weir::core {

/// A destination, as one source sees it.
struct RouteEnd {
  StepSpec step;
  /// For one that doesn't describe itself, only `table` is set: to its path, or what stands for it.
  WriteTarget target;
  bool is_database = false;  // It could keep states.
};

struct Route {
  std::vector<const StepSpec*> transforms;
  std::vector<RouteEnd> ends;
  /// One that has the rows as a side input.
  const StepSpec* side_reader = nullptr;
  /// It passes a template whose copies are known only once it is bound, so `ends` don't name its tables.
  bool is_open_ended = false;
  /// The job's first database destination, which the rows need not reach.
  std::optional<RouteEnd> home;

  bool is_at_home(const WriteTarget& target) const {
    return home && home->target.database == target.database;
  }
};

/// For the source at `position` in the job. Where that step has `tables`, `source` is that of one of them.
Route route_from(Session& session, const JobSpec& job, std::size_t position, const StepSpec& source);

/// In a state's name, between what is read and where it goes.
inline constexpr std::string_view destination_mark = " -> ";

/// What a source's state may be called: after each of its destinations, so that it is still found when the
/// job gains one. A new state takes the first.
std::vector<std::string> state_names(const StepSpec& source, const Remembering& said, const Route& route);

/// Sets the session's weir_owner, from the job as it is written.
void find_owner(Session& session, const JobSpec& job);

/// Whether a source's rows reach a destination other than as a side input.
bool feeds_destination(const JobSpec& job, std::size_t position);

}  // namespace weir::core
