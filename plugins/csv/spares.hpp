// Working memory that passes from one task to the next, so that its pages are not mapped again.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace weir::csv {

/// There are never more objects than were in use at once.
template <class T>
class Spares {
 public:
  /// Calls `body(T&)` with an object that no other thread has, in whatever state it was left.
  template <class Body>
  void with_one(Body body) {
    std::unique_lock lock(mutex_);
    if (spare_.empty()) spare_.push_back(std::make_unique<T>());
    std::unique_ptr<T> object = std::move(spare_.back());
    spare_.pop_back();
    lock.unlock();
    body(*object);
    lock.lock();
    spare_.push_back(std::move(object));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> spare_;
};

}  // namespace weir::csv
