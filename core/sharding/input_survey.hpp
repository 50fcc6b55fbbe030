// What the sources say when a plan is made, and which shard is to read which of their parts.
//
// Of the N + 2 frames of the plan's file `inputs`, that with the tag I has the parts of shard I. The tags N
// and N + 1 and the summary are for what planned_source.hpp lays out.
#pragma once

#include "planning/node.hpp"
#include "sharding/plan_folder.hpp"
#include "sharding/planned_source.hpp"

namespace weir::core {

inline SourceKey key_of(const Node& source) { return {source.step, source.spec.table}; }

class InputSurvey {
 public:
  explicit InputSurvey(std::size_t shards) : shards_(shards) {}

  /// In place of open_source().
  void open(Node& source);

  /// Deals the parts out in runs of about equal size, so that the shards in order are the input in order.
  /// `order` is that in which the sources are read. Gives how many shards got any.
  std::size_t write(const PlanFolder& folder, const std::vector<Node*>& order) const;

 private:
  std::vector<Packer> deal(const std::vector<Node*>& order) const;

  std::size_t shards_;
  PlannedSources sources_;
  std::map<SourceKey, std::vector<std::uint64_t>> sizes_;  // Of each source's parts.
};

}  // namespace weir::core
