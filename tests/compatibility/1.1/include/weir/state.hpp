// Loading only what is new; abi/state.h gives the rules.
//
// A source that remembers has
//
//     static std::optional<Remembering> remembers(const Options&, Services);
//
// Its constructor goes on from setup.state(). A RowSource then calls out.remember() wherever a later run
// could go on from, and a Source overrides save_state().
//
// A destination says where and how it writes with the first of these. With the second, and an override of
// store_state(), it keeps the states too.
//
//     static WriteTarget target(const Options&, Services);
//     static std::unique_ptr<StateKeeper> state_keeper(const Options&, Services);
#pragma once

#include <weir/abi/state.h>

#include <functional>
#include <weir/options.hpp>

namespace weir {

/// See weir_remembering.
struct Remembering {
  std::string identity;
  bool rereads = false;
  bool parts_keys = false;
};

/// See weir_target.
struct WriteTarget {
  std::string database;
  std::string table;
  bool drops_earlier = false;
  bool needs_all_rows = false;
  bool merges_by_key = false;
  bool replaces_by_key = false;
  std::string mode = {};
  TextList key = {};
};

struct StateEntry {
  std::string_view key;
  std::string_view value;  // If empty, the entry is to be removed.
};

/// See weir_state_change. Its entries last as long as the call that it is given to.
struct StateChange {
  std::string name;
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  bool clears = false;  // Also set where `to` is 0.
  std::vector<StateEntry> entries;
};

/// A destination's states, outside the rows' transaction. See weir_destination_state.
class StateKeeper {
 public:
  using Visit = std::function<void(std::string_view key, std::string_view value)>;

  virtual ~StateKeeper() = default;

  /// Visits each entry and gives the revision, or 0 if there is no such state.
  virtual std::uint64_t load(const std::string& name, const Visit& visit) = 0;
  /// Makes the change and commits it. Gives false, and does nothing, if the revision is not `change.from`.
  virtual bool store(const StateChange& change) = 0;
  /// Of all its states.
  virtual TextList names() = 0;

  virtual bool has_table(const std::string& /*table*/) { return true; }
  /// Waits until no other run has locked `name`, and keeps it locked while this object lives.
  virtual void lock(const std::string& /*name*/) {}
};

}  // namespace weir
