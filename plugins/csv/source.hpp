// The source `csv`.
#pragma once

#include <atomic>

#include "csv/columns.hpp"
#include "csv/parser.hpp"
#include "csv/spares.hpp"
#include "inference/type_options.hpp"

namespace weir::csv {

class CsvSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  CsvSource(const Options& options, SourceSetup& setup);
  ~CsvSource() override;

  void start(const Needs& needs) override { parser_->set_needs(needs); }
  std::unique_ptr<Split> next_split() override { return blocks_.next_split(); }

 private:
  /// One worker's profiles, by the names in the headers.
  using Profiles = std::unordered_map<std::string, TextProfile>;

  std::vector<Profiles> scan(std::optional<std::uint64_t> sample);
  void read_remaining_headers();
  void match_columns();
  std::vector<TextProfile> merge(const std::vector<Profiles>& workers) const;
  void pin_layout(const SourceSetup& setup) const;
  void note_header_like_a_row(std::span<const TypedColumn> columns) const;
  void note_empty_rows() const;

  void found(std::size_t file, Preamble preamble);
  void parse(const Block& block, SourceOutput& out);

  Services services_;
  LayoutOptions layout_;
  Spelling spelling_;
  TypeOptions types_;
  std::vector<InputFile> files_;

  std::vector<std::optional<FileLayout>> layouts_;  // Each is set before any block of its file is cut.
  ColumnSet columns_;
  std::optional<Parser> parser_;
  Spares<Rows> spare_rows_;

  std::atomic<std::uint64_t> empty_rows_ = 0;  // Counted in the first pass, unless that takes a sample.
  std::atomic<std::uint64_t> unreported_records_ = 0;
  bool sampled_;
  Blocks blocks_;
};

}  // namespace weir::csv
