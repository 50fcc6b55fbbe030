// The rows of a sheet's XML.
#pragma once

#include "xlsx/cell.hpp"
#include "xlsx/formats.hpp"
#include "xlsx/strings.hpp"

namespace weir::xlsx {

/// What a workbook's sheets share.
struct CellContext {
  SharedStrings strings;
  std::vector<Format> formats;  // By style.
  bool counts_from_1904 = false;
};

/// Its `dimension` is ignored, as many programs write a wrong one.
class SheetReader {
 public:
  /// All three must outlive this. A cell that is one of `nulls` counts as empty.
  SheetReader(XmlPull& xml, const CellContext& context, std::span<const std::string> nulls);

  /// Gives false at the end. A row may have no cells, and rows that the sheet leaves out are not given.
  bool next(SheetRow& row);

 private:
  enum class Stored : std::uint8_t { Number, Shared, Text, Bool, Error, Date };

  void read_cell(SheetRow& row);
  void place_cell();
  Stored stored_kind() const;
  void add_value(Stored stored, Format format, SheetRow& row) const;
  void add_text(CellKind kind, std::string_view text, SheetRow& row) const;
  void add_number(Format format, SheetRow& row) const;
  std::optional<Cell> time_in(double serial, Format::Shows shows) const;
  void add_iso_time(SheetRow& row) const;
  bool is_null(std::string_view text) const;

  XmlPull& xml_;
  const CellContext& context_;
  std::span<const std::string> nulls_;
  bool is_in_rows_ = false;
  std::uint32_t row_ = 0;
  std::uint32_t next_column_ = 0;
  std::uint16_t column_ = 0;
  std::string value_;
};

/// Whether any cell of a sheet is filled.
bool holds_data(XmlPull& xml);

}  // namespace weir::xlsx
