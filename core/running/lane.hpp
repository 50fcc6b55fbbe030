// Carries rows through steps on one thread.
//
// A worker's lane takes a split through its source, the stateless transforms and the destinations' encoding
// while it is hot in the cache. The ordering thread's lane runs everything else. Neither decides anything:
// what happens is passed to the sink as events. A chunk is cut at each bad row, so that the events are those
// of a run that took one row at a time.
#pragma once

#include "running/event.hpp"
#include "running/traffic.hpp"

namespace weir::core {

class Lane {
 public:
  /// `worker` is nothing on the ordering thread.
  Lane(Traffic& traffic, Sink& sink, std::optional<std::size_t> worker)
      : traffic_(traffic), sink_(sink), worker_(worker) {}

  // All of these throw Stopped when the run is ending, and nothing else.

  /// Null at the end, and after a failure.
  OwnedSplit next_split(Node& source);
  void read(Node& source, void* split);
  /// Passes on what a step has made.
  void send(Node& node, std::size_t output, const Traced& rows);
  /// Carries rows, which are in the edge's schema, across it if this lane may; else delivers them.
  void cross(Edge& edge, Traced rows);
  /// Gives rows, which are in the edge's schema, to the step at its end.
  void enter(Edge& edge, const Traced& rows);
  void finish(Node& transform);

  /// Runs a call into a step, on the step's clock. Its failure becomes an event. Gives whether it came to its
  /// end.
  bool attempt(Node& node, const std::function<void()>& body);

  /// A row that a step refuses, as an event.
  BadRow bad_row(Node& node, Error why, const Schema& schema, const Traced& rows, std::size_t row) const;

  Traffic& traffic() const { return traffic_; }
  Sink& sink() const { return sink_; }

  /// Stops the clock of the step being called, and runs that of `node` or of none, while it lives.
  class Timing {
   public:
    Timing(Lane& lane, const Node* node) : lane_(lane), outer_(lane.clock(node)) {}
    Timing(const Timing&) = delete;
    Timing& operator=(const Timing&) = delete;
    ~Timing() { lane_.clock(outer_); }

   private:
    Lane& lane_;
    const Node* outer_;
  };

 private:
  const Node* clock(const Node* next);
  void transform(Edge& edge, const Traced& rows);
  void encode(Node& node, const Traced& rows);

  Traffic& traffic_;
  Sink& sink_;
  std::optional<std::size_t> worker_;
  std::vector<const Node*> failed_;  // Not to be called again.
  const Node* timed_ = nullptr;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace weir::core
