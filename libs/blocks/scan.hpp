// The first pass: which thread cuts which file.
#pragma once

#include <condition_variable>
#include <exception>
#include <set>
#include <thread>

#include "blocks/cutter.hpp"

namespace weir {

/// Each worker cuts a block from the earliest file that nobody is cutting, and then visits it. So one large
/// file is cut by all of them in turn, many files are cut side by side, and no more are open than there are
/// workers.
class Scan {
 public:
  struct Work {
    std::size_t files = 0;
    std::size_t threads = 1;
    std::optional<std::uint64_t> sample;
    bool in_order = false;  // A file must end before the next is opened.
    /// Gives a file's Cutter, which stays valid until it has finished and `close` is called.
    std::function<Cutter&(std::size_t file)> cutter;
    std::function<void(std::size_t file)> close;
    /// Called with each file's blocks in order, before they are visited.
    std::function<void(const CutBlock&)> remember;
    std::function<void(std::size_t worker, CutBlock)> visit;
  };

  explicit Scan(Work work) : work_(std::move(work)), end_file_(work_.files), left_(work_.sample) {}

  /// Works on the calling thread, and on more once the input proves large enough to need them.
  void run();

 private:
  using Position = std::pair<std::size_t, std::size_t>;  // A file, and a block of it.

  void work(std::size_t worker);
  std::optional<std::size_t> claim();
  std::optional<CutBlock> cut(std::size_t file);
  void fail(Position position);

  Work work_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::size_t> resting_;  // Files that are open, with nobody cutting them.
  std::size_t cutting_ = 0;
  std::size_t next_file_ = 0;
  std::size_t end_file_;               // Files from here on are cut no further.
  std::optional<std::uint64_t> left_;  // Of the sample.
  bool has_records_ = false;
  std::exception_ptr error_;
  Position error_position_;

  std::vector<std::jthread> helpers_;  // Only the first worker adds to these.
};

}  // namespace weir
