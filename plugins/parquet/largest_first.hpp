// The order in which a stripe's columns are encoded.
//
// Arrow starts a task for each column, from left to right. Long text tends to come last, and its task would
// then run on alone while the other threads wait.
#pragma once

#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/thread_pool.h>

namespace weir::pq {

/// Passes tasks on to `workers`, which must outlive it. The order changes nothing but the time.
class LargestFirst final : public arrow::internal::Executor {
 public:
  explicit LargestFirst(Executor* workers) : workers_(workers) {}

  /// The next tasks are for the columns of `batch`.
  void expect(const arrow::RecordBatch& batch) {
    sizes_.clear();
    next_ = 0;
    for (const auto& column : batch.column_data()) sizes_.push_back(arrow::util::TotalBufferSize(*column));
  }

  int GetCapacity() override { return workers_->GetCapacity(); }

 private:
  arrow::Status SpawnReal(arrow::internal::TaskHints hints, arrow::internal::FnOnce<void()> task,
                          arrow::StopToken stop, StopCallback&& on_stop) override {
    if (next_ < sizes_.size())
      hints.priority = -static_cast<std::int32_t>(sizes_[next_++] >> 10);  // Least first.
    return workers_->Spawn(hints, std::move(task), std::move(stop), std::move(on_stop));
  }

  Executor* workers_;
  std::vector<std::int64_t> sizes_;
  std::size_t next_ = 0;
};

}  // namespace weir::pq
