// Shares out the work that follows a stateful step.
//
// A tail is a part of the plan in which every step has one input and needs no order. Rows that reach one on
// the ordering thread are carried through it by threads of its own, while that goes on to the next rows. The
// tail's events come back in order, and late. That shows only beside a bad row, a failure or the end of a
// step, so the handler takes all that are outstanding before it acts on one of those.
#pragma once

#include <condition_variable>
#include <thread>

#include "running/carrier.hpp"
#include "running/input_scheduler.hpp"
#include "running/window.hpp"

namespace weir::core {

/// Only the ordering thread calls it.
class Tails {
 public:
  /// `handler` gets the events. Where steps must keep pace with each other, there are no tails.
  Tails(SharedState& shared, Plan& plan, Sink& handler, bool commits_midway);
  Tails(const Tails&) = delete;
  Tails& operator=(const Tails&) = delete;
  ~Tails() { stop(); }

  /// Has the rows carried on, if `edge` starts a tail that is open and they are worth a thread's while. Gives
  /// whether it has.
  bool take(const Delivery& delivery, const InputScheduler& scheduler);
  /// The ChunkEnd is given again, after the events of the rows so far.
  void repeat_chunk_end();

  /// Gives the handler the events that have come.
  void pass_ready() { pass_until(SIZE_MAX); }
  /// Waits for the rest too.
  void pass_all() { pass_until(0); }

  /// Ends the threads, and drops what they have made.
  void stop();

 private:
  struct Task {
    Delivery delivery;
    Window::Slot* slot;
  };

  bool is_open_tail(const Edge& edge, const InputScheduler& scheduler) const;
  void pass_until(std::size_t most_outstanding);
  std::optional<Task> next_task();
  void work(std::size_t worker);

  SharedState& shared_;
  Sink& handler_;
  Window window_;
  /// For each task whose events have not all been passed on: whether a ChunkEnd follows it.
  std::deque<bool> outstanding_;
  bool is_passing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  bool is_stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace weir::core
