// Which of a sheet's rows are the header and the records, as the options say.
#pragma once

#include <deque>
#include <weir/description.hpp>

#include "notes/notes.hpp"
#include "xlsx/sheet_reader.hpp"

namespace weir::xlsx {

struct TableOptions {
  static void declare(Description& description);
  /// Throws a mistake, so it serves as a check too.
  explicit TableOptions(const Options& options);

  // All four are included.
  std::uint32_t first_column = 0;
  std::uint32_t last_column = most_columns - 1;
  std::uint32_t first_row = 1;
  std::uint32_t last_row = most_rows;

  bool seeks_title = true;
  bool has_header;
  bool keeps_empty_rows;
  std::size_t footer_rows;
  TextList nulls;
};

class TableFinder {
 public:
  /// All must outlive this. `file` is for the notes.
  TableFinder(SheetReader& sheet, const TableOptions& options, Notes& notes, std::size_t file);

  /// It has no cells where there is no header.
  const SheetRow& header() const { return header_; }
  /// Gives false at the end.
  bool next(SheetRow& record);

 private:
  bool read_filled(SheetRow& row);
  bool look_ahead(std::size_t count);
  void skip_title();
  void note_empty_rows() const;

  SheetReader& sheet_;
  const TableOptions& options_;
  Notes& notes_;
  std::size_t file_;

  SheetRow header_;
  std::deque<SheetRow> ahead_;  // Filled rows that have been read, and not given.
  bool keeps_empty_rows_ = false;
  std::uint32_t last_seen_ = 0;   // The last row in range that the sheet has, filled or not.
  std::uint32_t last_given_ = 0;  // 0 before the table.
  std::uint32_t empty_rows_ = 0;
  std::uint32_t first_empty_row_ = 0;
};

}  // namespace weir::xlsx
