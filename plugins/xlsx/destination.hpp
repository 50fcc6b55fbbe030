// The destination `xlsx`. Steps with one path each fill a sheet, and the last to finish writes the workbook.
#pragma once

#include <weir/plugin.hpp>

#include "xlsx/package.hpp"

namespace weir::xlsx {

class XlsxDestination final : public Destination {
 public:
  static Description describe();
  XlsxDestination(const Options& options, DestinationSetup& setup);
  XlsxDestination(const XlsxDestination&) = delete;
  XlsxDestination& operator=(const XlsxDestination&) = delete;
  ~XlsxDestination() override;

  void open() override;
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& bad) override;
  void finish() override;

 private:
  /// What the steps with one path share.
  struct Book {
    std::vector<NamedSheet> sheets;
    std::size_t finished = 0;
  };

  std::string name_in(const Book& book) const;
  void write_file(std::span<const NamedSheet> sheets) const;

  Services services_;
  Schema schema_;
  std::string path_;
  std::optional<std::string> name_;
  bool file_per_batch_;
  std::vector<bool> noted_;
  std::optional<SheetWriter> sheet_;
  Book* book_ = nullptr;  // Null with a file for each batch.
};

}  // namespace weir::xlsx
