#include "files/remote/errands.hpp"

namespace weir::core {

Errands::~Errands() {
  for (const auto& thread : threads_) thread.wait();
}

std::future<void> Errands::send(std::function<void()> errand) {
  const std::scoped_lock lock(mutex_);
  if (working_ < most_at_once_) {
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    threads_.push_back(std::async(std::launch::async, [this] { work(); }));
    ++working_;
  }
  return waiting_.emplace_back(std::move(errand)).get_future();
}

void Errands::work() {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) {
    std::packaged_task<void()> errand = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    errand();
    errand = {};
    lock.lock();
  }
  --working_;
}

}  // namespace weir::core
