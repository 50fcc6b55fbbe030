// What the shards have left for the commit.
#pragma once

#include "planning/session.hpp"
#include "sharding/plan_folder.hpp"
#include "sharding/summary.hpp"

namespace weir::core {

struct StagedShards {
  /// Throws Problems that name each shard that is missing or cut short, or that has lost a file.
  StagedShards(const PlanFolder& folder, Session& session, Plan& plan);

  /// How many are to be read: all, or up to one that stops short, as the job can't get past that.
  std::size_t count = 0;
  bool stops_short = false;
  /// Of each step, in all of those. Only a destination that the shards write has more than its seconds.
  std::vector<StepReport> totals;
  std::map<std::size_t, std::vector<StepParcel>> parcels;  // By their steps.

 private:
  void add(Summary summary);
};

}  // namespace weir::core
