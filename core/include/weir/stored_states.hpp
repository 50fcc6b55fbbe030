// What the sources of jobs remember, as `weir state` shows and removes it.
#pragma once

#include <weir/host.hpp>

namespace weir {

struct StoredState {
  std::string name;
  std::string place;  // The database or the file that keeps it.
  /// Of the last run that changed it.
  std::uint64_t run = 0;
  /// A run has committed part of a load, and the next goes on from there.
  bool is_unfinished = false;
  /// That its rows went to.
  std::vector<std::string> tables;
  /// What a source with a state of its own has saved. That, and each of the values below, is JSON.
  std::string source;
  /// By path, in order: what is known of each file that has been read.
  std::vector<std::pair<std::string, std::string>> files;
  /// By key, in order: whatever else is kept of the files.
  std::vector<std::pair<std::string, std::string>> others;
};

struct StateRequest {
  /// Only the state of this name.
  std::optional<std::string> name;
  /// Removes the states, even damaged ones, once no run of them is under way. The count for {run} stays.
  bool removes = false;
  /// For states_at(): the URL of the database whose changes the states follow, which keeps something for
  /// them.
  std::optional<std::string> source = {};
};

struct StoredStates {
  /// As they were before any removal. Of one that was damaged, only the name and the place are set.
  std::vector<StoredState> states;
  /// Only its status and errors are set.
  Report report;
  /// A line for each thing that a source's database keeps for them, such as a replication slot, or has let
  /// go.
  std::vector<std::string> holdings = {};
};

/// Those of a job's sources. No source is opened, and no action is run.
WEIR_CORE_API StoredStates states_of(const Host& host, const Job& job, const StateRequest& request = {},
                                     const Context& context = {});
/// All that a state file holds, or a database that is named as for destination_at().
WEIR_CORE_API StoredStates states_at(const Host& host, const std::string& location,
                                     const StateRequest& request = {}, const Context& context = {});

}  // namespace weir
