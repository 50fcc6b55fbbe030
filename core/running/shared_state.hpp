// What the threads of a runner share. Each one's own state is its Carrier.
#pragma once

#include "planning/plan.hpp"
#include "running/demand.hpp"
#include "running/feed.hpp"
#include "running/origin.hpp"
#include "running/step_clock.hpp"

namespace weir::core {

struct SharedState {
  SharedState(Session& session_, Plan& plan, Feed& feed_)
      : session(session_),
        feed(feed_),
        demand(plan.nodes().size()),
        times(plan.nodes().size()),
        tail_edges(plan.edge_count()),
        workers_cross(plan.edge_count()) {}

  Session& session;
  Feed& feed;
  Demand demand;
  StepTimes times;
  OriginFiles origin_files;
  std::vector<bool> tail_edges;  // For each edge: whether all that it leads to is a tail; see tails.hpp.

  // These two change only while there are no workers.
  std::vector<bool> workers_cross;  // For each edge.
  bool announces_rows = false;      // Sources make SourceRows events.
};

}  // namespace weir::core
