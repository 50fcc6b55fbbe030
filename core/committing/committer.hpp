// All or nothing, as far as several destinations allow.
//
// Every destination prepares before any commits. Databases commit before files, since a commit there is
// likelier to fail than a rename; but whatever keeps the states commits last, and the rejects then first, so
// that a state never passes a row that is not yet safe. The report says which went through.
#pragma once

#include <set>

#include "committing/open_destinations.hpp"
#include "committing/rejects.hpp"
#include "planning/plan.hpp"
#include "running/transaction.hpp"
#include "state/states.hpp"

namespace weir::core {

/// For a command that keeps a record of its own, from which a commit can be repeated.
struct CommitHooks {
  std::function<void(const BadRow&)> on_set_aside = [](const BadRow&) {};
  /// Once all have prepared, and before any commits.
  std::function<void()> on_prepared = [] {};
  /// A part of each destination's commit.
  std::function<void(Node&)> on_commit = [](Node&) {};
};

/// Puts into `report` what a destination's commits have changed, with the one that it has prepared.
void count_changes(Node& destination, StepReport& report);

/// Destroying it aborts each destination that was opened and has not made its last commit.
class Committer final : public Transaction {
 public:
  /// Opens the rejects.
  Committer(Session& session, Plan& plan, States& states, CommitHooks hooks);

  std::uint64_t open(Node& destination) override { return open_.open(destination); }
  void add_to_partitions(Node& destination, const Chunk& rows) override {
    open_.add_to_partitions(destination, rows);
  }
  void put_by(Node& destination) override { open_.put_by(destination); }
  void set_aside(const BadRow& bad) override;
  void begin(const Node& source) override { states_.begin(source); }
  void advance() override { states_.advance(); }
  std::optional<std::uint64_t> records_to_stop(std::uint64_t least) override {
    return states_.records_to_stop(least);
  }
  bool may_commit() override;
  void commit_so_far() override { commit_all(false); }
  void acknowledge() override;

  /// No more will come. The sources are told.
  void commit_last();

 private:
  bool is_resumed() const;
  void prepare_all(bool is_last);
  void commit_all(bool is_last);
  void commit_one(Node& destination, bool is_last);

  Session& session_;
  Plan& plan_;
  States& states_;
  CommitHooks hooks_;
  Rejects rejects_;
  OpenDestinations open_;
};

}  // namespace weir::core
