// The source `xlsx`. A sheet's XML is parsed once: its rows wait in a scratch file until the types are known.
#pragma once

#include <weir/plugin.hpp>

#include "xlsx/survey.hpp"
#include "xlsx/table_finder.hpp"
#include "xlsx/workbook.hpp"

namespace weir::xlsx {

class XlsxSource final : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static std::shared_ptr<void> list_tables(const Options& options, Services services,
                                           const TableChoice& choice);
  XlsxSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

 private:
  /// Packed rows, in the scratch file.
  struct Block {
    std::size_t file;
    std::uint64_t offset;
    std::size_t size;
  };

  const Sheet* choose_sheet(const Options& options, Workbook& workbook, std::size_t file);
  void read_sheet(Workbook& workbook, const Sheet& sheet, std::size_t file);
  void put_aside(Buffer& rows, std::size_t file);

  Services services_;
  std::vector<InputFile> files_;
  Notes notes_;
  TableOptions table_;
  File scratch_;
  std::uint64_t scratch_size_ = 0;
  std::vector<Block> blocks_;
  Survey survey_;
  std::vector<Places> places_;  // For each file.
  Survey::Columns columns_;
  Needs needs_;
  std::size_t next_block_ = 0;
};

}  // namespace weir::xlsx
