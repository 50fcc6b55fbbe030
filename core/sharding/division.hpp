// Which destinations the shards write themselves, so that the commit only publishes their files. The rows of
// any other are staged, and the commit writes them.
#pragma once

#include "planning/plan.hpp"
#include "sharding/manifest.hpp"

namespace weir::core {

class Division {
 public:
  /// The plan must be bound.
  Division(Plan& plan, const Manifest& manifest);

  /// Whether it is such a destination, or a step above one.
  bool is_in_shards(const Node& node) const { return reach_[node.index].has_sets; }
  /// Those destinations.
  const std::vector<Node*>& sets() const { return sets_; }

  /// Adds a mistake for each step that the division can't serve.
  void check(Problems& problems) const;

 private:
  /// The kinds of destination at and below a step.
  struct Reach {
    bool has_sets = false;
    bool has_others = false;
  };

  void mark_upwards(const Node& node, bool Reach::* kind);

  Plan& plan_;
  std::vector<Reach> reach_;
  std::vector<Node*> sets_;
};

/// The sources that a step's rows come from.
std::set<const Node*> sources_above(const Node& node);

}  // namespace weir::core
