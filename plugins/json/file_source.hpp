// The sources jsonl and json.
#pragma once

#include <atomic>
#include <weir/description.hpp>

#include "json/layout.hpp"
#include "records/record_reader.hpp"

namespace weir::json {

class FileSource : public Source {
 public:
  static void check(const Options& options, Services services);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override { return blocks_.next_split(); }

 protected:
  FileSource(const Options& options, SourceSetup& setup, std::unique_ptr<Layout> layout);

 private:
  Columns find_columns(const Options& options, const SourceSetup& setup);
  Columns infer(const Options& options);
  std::string pack_findings(const Columns& columns) const;
  Columns unpack_findings(const Options& options, const Share& share);
  void read(const Block& block, SourceOutput& out);
  void note_repeat(std::size_t file, const RepeatedKey& repeated);

  Services services_;
  Notes notes_;
  std::vector<InputFile> files_;
  std::unique_ptr<Layout> layout_;
  Blocks blocks_;
  /// For each block of each file that inference saw, whether every record is JSON. The second pass needn't
  /// check again the values that it skips there.
  std::vector<std::vector<bool>> well_formed_;
  bool all_well_formed_ = false;  // In a shard, in place of that.
  std::atomic_flag noted_repeat_;
  Columns columns_;
  std::optional<RecordReader> reader_;
};

class JsonLinesSource : public FileSource {
 public:
  static Description describe();
  JsonLinesSource(const Options& options, SourceSetup& setup);
};

class JsonSource : public FileSource {
 public:
  static Description describe();
  JsonSource(const Options& options, SourceSetup& setup);
};

}  // namespace weir::json
