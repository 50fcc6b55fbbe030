// Threads that wait for a store, so that many requests are under way at once. They hardly compute, so they
// are not among the run's --threads.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>

namespace weir::core {

/// Errands start in the order in which they come. A thread lasts only while there are some. Any thread may
/// use it.
class Errands {
 public:
  explicit Errands(std::size_t most_at_once) : most_at_once_(most_at_once) {}
  Errands(const Errands&) = delete;
  Errands& operator=(const Errands&) = delete;
  /// Waits for them all.
  ~Errands();

  /// The future gives what the errand threw.
  std::future<void> send(std::function<void()> errand);

 private:
  void work();

  std::size_t most_at_once_;
  std::mutex mutex_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::size_t working_ = 0;
  std::list<std::future<void>> threads_;
};

}  // namespace weir::core
