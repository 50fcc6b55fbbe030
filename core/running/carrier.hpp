// Carries rows through steps on one thread.
//
// A worker's carrier takes a split through its source, the stateless transforms and the destinations'
// encoding while it is hot in the cache. The ordering thread's runs everything else. Neither decides
// anything: what happens is passed to the sink as events. A chunk is cut at each bad row, so that the events
// are those of a run that took one row at a time.
//
// A step hands its rows on from within its own call, so each step above holds its columns meanwhile. Lest
// that grow with the square of a chain's length, rows that are many steps deep are parked until those calls
// have returned, or until the next event if that comes sooner. The order of events is the same.
#pragma once

#include "running/event.hpp"
#include "running/shared_state.hpp"

namespace weir::core {

class Carrier {
 public:
  /// `worker` is nothing on the ordering thread. `crossed` says which edges a worker may cross.
  Carrier(SharedState& shared, Sink& sink, std::optional<std::size_t> worker,
          const std::vector<bool>& crossed)
      : shared_(shared), sink_(sink), worker_(worker), crossed_(crossed), clock_(shared.times) {}

  // All of these throw Stopped when the run is ending, and nothing else.

  /// Null at the end, and after a failure. To these two, a transform that has gathered its input is a source.
  OwnedSplit next_split(Node& source);
  void read(Node& source, void* split);
  /// Passes on what a step has made.
  void send(Node& node, std::size_t output, const Traced& rows);
  /// Carries rows, which are in the edge's schema, across it if this thread may; else delivers them.
  void cross(Edge& edge, Traced rows);
  /// Gives rows, which are in the edge's schema, to the step at its end.
  void enter(Edge& edge, const Traced& rows);
  void merge(const Partial& partial);
  void finish(Node& transform);

  /// Runs a call into a step, on the step's clock. Its failure becomes an event. Gives whether it came to its
  /// end.
  bool attempt(Node& node, const std::function<void()>& body);

  /// A row that a step refuses, as an event.
  BadRow bad_row(Node& node, Error why, const Schema& schema, const Traced& rows, std::size_t row) const;

  bool wants_input(const Node& node) const { return shared_.demand.wants_input(node); }
  SharedState& shared() const { return shared_; }
  /// For an event that follows all so far.
  Sink& sink();
  StepClock& clock() { return clock_; }

 private:
  void read_piece(Node& transform, void* piece);
  void enter_now(Edge& edge, const Traced& rows);
  void park(Edge& edge, const Traced& rows);
  void carry_parked();
  std::size_t instance_number(const Edge& edge) const;
  void transform(Edge& edge, const Traced& rows);
  void encode(Node& destination, const Traced& rows);

  SharedState& shared_;
  Sink& sink_;
  std::optional<std::size_t> worker_;
  const std::vector<bool>& crossed_;
  std::vector<const Node*> failed_;  // Not to be called again.
  StepClock clock_;
  std::size_t depth_ = 0;  // The steps whose calls are under way, since rows were last parked.
  std::optional<Delivery> parked_;
};

}  // namespace weir::core
