// Sorts any number of records by their keys' bytes, in a given amount of memory. Equal keys keep their order.
//
// Records are gathered into batches. Each is sorted into a run, on another thread where there is one. Runs
// stay in memory while they fit, and the later ones go to disk. In the end they are merged.
#pragma once

#include <deque>
#include <future>

#include "spill/run.hpp"

namespace weir::spill {

class Sorter {
 public:
  Sorter(Services services, std::uint64_t memory);

  /// Any number of whole records.
  void add(std::string_view records);

  /// The first call ends the input. Nothing after the last record, and then all is freed. A record lasts
  /// until the next call.
  std::optional<Record> next();

 private:
  void sort_batch();
  void await_oldest();
  void end_input();
  void merge_some_runs();

  Services services_;
  std::size_t most_sorting_;
  std::size_t batch_bytes_;
  std::size_t page_bytes_;
  std::uint64_t working_bytes_;  // For the batches, and later for the pages that are being merged.
  std::uint64_t room_;           // For more runs in memory.

  Buffer batch_;
  std::size_t batch_records_ = 0;
  std::shared_ptr<Shelf> shelf_;
  std::vector<Run> runs_;
  std::deque<std::future<Run>> sorting_;
  bool has_ended_input_ = false;
  std::optional<Merge> merge_;
};

}  // namespace weir::spill
