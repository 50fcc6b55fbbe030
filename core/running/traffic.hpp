// The state of a run's rows that its lanes share.
#pragma once

#include <weir/report.hpp>

#include "planning/plan.hpp"
#include "running/feed.hpp"
#include "running/origin.hpp"

namespace weir::core {

/// Only the ordering thread changes who wants rows, and a step that has stopped wanting them never starts
/// again.
class Traffic {
 public:
  Traffic(Session& session_, Plan& plan, Feed* feed_ = nullptr)
      : session(session_), feed(feed_), is_parallel(plan.edge_count()), steps_(plan.nodes().size()) {}

  bool wants_input(const Node& node) const { return node.around.is_wanted && !steps_[node.index].has_enough; }

  /// The step takes no more, and so those that only fed it are no longer wanted.
  void stop_input(Node& node) {
    steps_[node.index].has_enough = true;
    for (const auto& edge : node.inputs) {
      Node& above = *edge.from;
      if (!above.around.is_wanted || feeds_anyone(above)) continue;
      above.around.is_wanted = false;
      stop_input(above);
    }
  }

  void add_time(const Node& node, std::chrono::nanoseconds time) {
    steps_[node.index].nanoseconds += time.count();
  }
  double seconds(const Node& node) const { return static_cast<double>(steps_[node.index].nanoseconds) / 1e9; }

  Session& session;
  Feed* feed;  // Null where the sources themselves are read.
  OriginFiles origin_files;
  /// For each edge, whether workers carry rows across it. Set between sources.
  std::vector<bool> is_parallel;

 private:
  struct Step {
    std::atomic<bool> has_enough = false;
    std::atomic<std::int64_t> nanoseconds = 0;
  };

  bool feeds_anyone(const Node& node) const {
    return std::ranges::any_of(node.outputs, [&](const NodeOutput& output) {
      return std::ranges::any_of(output.edges, [&](const Edge* edge) { return wants_input(*edge->to); });
    });
  }

  std::vector<Step> steps_;
};

}  // namespace weir::core
