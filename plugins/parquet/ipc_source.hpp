// The source `arrow`. Each record batch is a split, or several.
#pragma once

#include <weir/plugin.hpp>

namespace arrow {
class RecordBatch;
}

namespace weir::pq {

class IpcInput;

class ArrowSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  ArrowSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override { needs_ = needs; }
  std::unique_ptr<Split> next_split() override;

 private:
  bool find_batch();

  Services services_;
  std::vector<InputFile> files_;
  std::vector<std::shared_ptr<IpcInput>> kept_;  // Each pipe, which can be read only once.
  Schema schema_;
  Needs needs_;

  std::size_t next_file_ = 0;
  std::shared_ptr<IpcInput> input_;
  std::shared_ptr<arrow::RecordBatch> rest_;  // Of the current batch.
  std::size_t rows_at_once_ = 0;
  std::uint64_t next_record_ = 1;
};

}  // namespace weir::pq
