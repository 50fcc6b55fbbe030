// Streams a plan's rows, one source after another.
//
// The calling thread is the ordering thread: it takes the workers' events in row order, and alone decides
// what they mean. So output, batches, rejects and the first error are the same for any thread count and chunk
// size.
#pragma once

#include "committing/commit.hpp"
#include "running/batch_writer.hpp"
#include "running/turns.hpp"

namespace weir::core {

class Runner : Sink {
 public:
  /// `steps` has an entry for each node.
  Runner(Session& session, Plan& plan, Commits& commits, Rejects& rejects, std::vector<StepReport>& steps,
         CommitEvery every, Feed* feed = nullptr);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() override;

  /// Opens the destinations, and runs until every step has finished. Throws Problems or Stopped.
  void run();

  /// Tells the sources that all they gave has been committed.
  void acknowledge();

 private:
  using Clock = std::chrono::steady_clock;

  void open_destinations();
  void stream(Node& source);
  void order_events(Node& source, std::size_t threads);
  void finish(Node& node);

  void take(Event event) override;
  void handle(ChunkEnd end);
  void handle(const Tally& tally);
  void handle(const Delivery& delivery);
  void handle(const Encoded& encoded);
  void handle(BadRow& bad);
  void handle(Failure& failure);
  void handle(const SourceRows& read);

  void note_fatal(BadRow bad);
  [[noreturn]] void end_search();
  void stop_with_all_below(Node& node);
  bool is_before_failure(const Origin& origin) const { return !failure_ || origin.precedes(failure_origin_); }
  bool is_past_failure(const Origin& origin) const {
    return !is_before_failure(origin) && origin != failure_origin_;
  }
  [[noreturn]] void halt();

  void count_records(std::uint64_t count);
  void commit_so_far();

  Session& session_;
  Plan& plan_;
  Commits& commits_;
  Rejects& rejects_;
  std::vector<StepReport>& steps_;
  Traffic traffic_;
  Lane lane_;
  Turns turns_;
  std::vector<std::optional<BatchWriter>> writers_;

  std::optional<Problem> failure_;
  Origin failure_origin_;
  std::size_t failure_step_ = 0;
  bool is_ending_ = false;
  std::size_t tallies_since_failure_ = 0;

  CommitEvery every_;
  std::uint64_t uncommitted_ = 0;
  Clock::time_point commit_due_ = Clock::time_point::max();
};

}  // namespace weir::core
