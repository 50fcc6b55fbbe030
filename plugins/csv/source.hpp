// The source `csv`.
#pragma once

#include <atomic>
#include <mutex>

#include "csv/columns.hpp"
#include "csv/findings.hpp"
#include "csv/spares.hpp"
#include "inference/spellings.hpp"
#include "inference/type_options.hpp"

namespace weir::csv {

class CsvSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  CsvSource(const Options& options, SourceSetup& setup);
  ~CsvSource() override;

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override { return blocks_.next_split(); }

 private:
  /// One worker's profiles, by the names in the headers.
  using Profiles = std::unordered_map<std::string, TextProfile>;

  // In first_pass.cpp:
  std::vector<TypedColumn> infer(const SourceSetup& setup);
  bool is_all_declared();
  std::vector<Profiles> scan();
  void read_remaining_headers();
  void match_columns();
  std::vector<TextProfile> merge(const std::vector<Profiles>& workers) const;
  void settle_layouts(std::vector<TextProfile>& profiles);
  void settle_headers(std::vector<TypedColumn>& columns);
  void pin_layout(const SourceSetup& setup) const;

  void note_rows();
  void found(std::size_t file, Preamble preamble);
  void admit_late(std::size_t file, FileLayout& layout);
  void remember(std::size_t file, const Sighted& sighted);
  void parse(const Block& block, SourceOutput& out);

  Services services_;
  Notes notes_;
  LayoutOptions layout_;
  Spellings spellings_;
  TypeOptions types_;
  std::vector<InputFile> files_;

  FileLayouts layouts_;  // Each is set before any block of its file is cut.
  ColumnSet columns_;
  Schema schema_;
  std::optional<Parser> parser_;
  Spares<Rows> spare_rows_;

  std::mutex sighted_mutex_;
  std::vector<Sighted>
      sighted_;  // For each file: by the first pass and, if that took a sample, by the second.
  std::atomic<std::uint64_t> unreported_records_ = 0;
  bool sampled_;
  Blocks blocks_;
};

}  // namespace weir::csv
