// The source `parquet`. Each row group is a split.
#pragma once

#include <weir/description.hpp>
#include <weir/source.hpp>

namespace weir::pq {

class InputStream;
struct OpenFile;

class ParquetSource : public Source {
 public:
  static Description describe();

  ParquetSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override { needs_ = needs; }
  std::unique_ptr<Split> next_split() override;

 private:
  std::shared_ptr<InputStream> open(std::size_t file);
  void merge_schemas();
  void add_parts(const PlanOutput& plan);
  void resume(const Share& share);
  bool open_next_file();

  Services services_;
  std::vector<InputFile> files_;
  std::vector<std::shared_ptr<InputStream>> kept_;  // The copy of each pipe, which can be read only once.
  bool int96_as_nanos_ = false;
  Schema schema_;
  Needs needs_;

  std::size_t next_file_ = 0;
  std::shared_ptr<const OpenFile> current_;
  int next_group_ = 0;
  std::uint64_t next_record_ = 1;
  // In a shard: the row groups before its own in its first file, and how many are its own.
  int groups_to_skip_ = 0;
  std::size_t groups_left_ = SIZE_MAX;
};

}  // namespace weir::pq
