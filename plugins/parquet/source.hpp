// The source `parquet`. Each row group is a split.
#pragma once

#include <weir/description.hpp>
#include <weir/source.hpp>

#include "inference/type_options.hpp"
#include "notes/notes.hpp"

namespace weir::pq {

class InputStream;
struct OpenFile;
struct Reading;

class ParquetSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  ParquetSource(const Options& options, SourceSetup& setup);
  ~ParquetSource() override;

  void narrow_to(Chunk bounds) { bounds_ = std::move(bounds); }
  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

 private:
  std::shared_ptr<InputStream> open(std::size_t file);
  Schema merge_schemas(const TypeOptions& types);
  void pass_over_empty(const InputFile& file);
  void watch_binary_columns(const TypeOptions& types);
  void sample_binary_columns();
  void add_parts(const PlanOutput& plan);
  void resume(const Share& share);
  bool open_next_file();
  bool is_wanted(int row_group) const;
  void fetch_ahead();

  Services services_;
  std::vector<InputFile> files_;
  std::vector<std::shared_ptr<InputStream>> kept_;  // The copy of each pipe, which can be read only once.
  bool int96_as_nanos_ = false;
  bool is_named_alone_;  // The path is that of its one file, and no glob or folder.
  Notes notes_;
  std::unique_ptr<Reading> reading_;
  Needs needs_;
  std::optional<Chunk> bounds_;

  std::size_t next_file_ = 0;
  std::shared_ptr<const OpenFile> current_;
  int next_group_ = 0;
  int groups_expected_ = 0;
  std::uint64_t next_record_ = 1;
  // In a shard: the row groups before its own in its first file, and how many are its own.
  int groups_to_skip_ = 0;
  std::size_t groups_left_ = SIZE_MAX;
};

}  // namespace weir::pq
