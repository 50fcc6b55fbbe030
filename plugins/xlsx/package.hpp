// Sheets put together as a workbook's zip file.
#pragma once

#include "xlsx/sheet_writer.hpp"

namespace weir::xlsx {

struct NamedSheet {
  std::string name;
  const SheetWriter* sheet;
};

/// The same sheets give the same bytes.
void write_workbook(std::span<const NamedSheet> sheets, File& file);

}  // namespace weir::xlsx
