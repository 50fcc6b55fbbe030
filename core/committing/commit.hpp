// All or nothing, as far as several destinations allow.
//
// Every destination prepares before any commits. Databases commit before files, since a commit there is
// likelier to fail than a rename. The report says which went through.
#pragma once

#include <weir/report.hpp>

#include "committing/rejects.hpp"

namespace weir::core {

class Commits {
 public:
  Commits(Session& session, Rejects& rejects, std::vector<StepReport>& steps)
      : session_(session), rejects_(rejects), steps_(steps) {}
  Commits(const Commits&) = delete;
  Commits& operator=(const Commits&) = delete;
  /// Aborts each destination that was opened and has not made its last commit.
  ~Commits();

  /// Opens a destination, and gives what each of its batches costs besides the rows.
  std::uint64_t open(Node& destination);

  /// With more rows to come.
  void commit() { commit_all(false); }
  void commit_last() { commit_all(true); }

  /// Called once all have prepared, and before any commits.
  std::function<void()> on_prepared = [] {};

 private:
  void commit_all(bool is_last);
  void commit_one(Node& node);

  Session& session_;
  Rejects& rejects_;
  std::vector<StepReport>& steps_;
  std::vector<Node*> open_;
};

}  // namespace weir::core
