// Reads a plan's sources one after another, and gives all that comes of them to a handler as events.
//
// The calling thread is the ordering thread: it takes the workers' events in row order, and its handler alone
// decides what they mean. So output, batches, rejects and the first error are the same for any thread count
// and chunk size. A run's handler is a Dispatcher; a shard's writes the events to a file.
#pragma once

#include "running/input_scheduler.hpp"

namespace weir::core {

/// How much of the work on one source is shared out.
enum class Workload : std::uint8_t {
  None,          // The ordering thread does it all.
  Read,          // Workers read the source.
  ReadAndCarry,  // They also take its rows on, as far as order doesn't matter.
};

/// Tells every thread that the run has failed, and throws Stopped.
[[noreturn]] void halt(Session& session);

/// To end the run, any of its functions may call halt().
class EventHandler : public Sink {
 public:
  using Clock = std::chrono::steady_clock;

  /// A source's events are about to come.
  virtual Workload begin(Node& source) = 0;
  /// All the inputs of a transform or a destination have ended.
  virtual void finish(Node& node) = 0;

  /// While there are workers, tick() is called between events, and by the deadline even if none comes.
  virtual Clock::time_point deadline() const { return Clock::time_point::max(); }
  virtual void tick() {}
};

class Runner {
 public:
  Runner(Session& session, Plan& plan, Feed& feed, EventHandler& handler);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// Goes on until every step has finished, and adds the time that each took to its report.
  void run();

  // For the handler.
  /// Reads a source, or the output of a transform that has gathered its input.
  void read(Node& source, Workload workload);
  SharedState& shared() { return shared_; }
  Carrier& carrier() { return carrier_; }
  InputScheduler& scheduler() { return scheduler_; }

 private:
  void stream(Node& source);
  void read_alone(Node& source);
  void read_with_workers(Node& source, std::size_t count);
  std::size_t open_edges_to_workers(const Node& node, std::size_t count);
  void report_times();

  Session& session_;
  Plan& plan_;
  EventHandler& handler_;
  SharedState shared_;
  Carrier carrier_;
  InputScheduler scheduler_;
};

}  // namespace weir::core
