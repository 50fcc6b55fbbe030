// The source rows.
#pragma once

#include <weir/description.hpp>

#include "records/record_reader.hpp"

namespace weir::json {

class RowsSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  RowsSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

 private:
  Services services_;
  Notes notes_;
  Buffer text_;
  std::vector<Record> records_;
  Columns columns_;
  std::optional<RecordReader> reader_;
  bool offered_ = false;
};

}  // namespace weir::json
