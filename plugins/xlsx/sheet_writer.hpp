// A sheet's XML. Its rows wait in a scratch file, since the columns' widths come before them.
#pragma once

#include <functional>
#include <weir/column.hpp>
#include <weir/services.hpp>

#include "xlsx/styles.hpp"

namespace weir::xlsx {

/// Appends text as XML, with what XML can't hold in a workbook's own escapes.
void append_escaped(Buffer& out, std::string_view text);

class SheetWriter {
 public:
  /// Writes the header. `noted` says which columns have had their note, and must outlive this.
  SheetWriter(const Schema& schema, Services services, std::vector<bool>& noted);

  /// Throws a failure for what no sheet can hold.
  void write(const Chunk& chunk);

  std::uint64_t size() const { return head().size() + body_size_ + tail.size(); }
  void copy_to(const std::function<void(std::string_view)>& take) const;

 private:
  static constexpr std::string_view tail = "</sheetData></worksheet>";

  std::string head() const;
  void begin_row();
  void end_row();
  void flush();
  void begin_cell(std::size_t column, int style, std::size_t width);
  void add_value(std::size_t column, const Column& values, std::size_t row);
  bool add_if_exact(std::size_t column, const Column& values, std::size_t row);
  bool add_time(std::size_t column, std::int64_t micros, Style style);
  void add_number(std::size_t column, std::string_view number, int style, std::size_t width);
  void add_text(std::size_t column, std::string_view text, Style style);

  const Schema& schema_;
  Services services_;
  std::vector<bool>& noted_;
  std::vector<std::string> letters_;
  std::vector<std::size_t> widths_;
  std::uint32_t row_ = 0;
  std::string row_name_;
  Buffer text_;  // Of one value.
  Buffer xml_;
  File body_;
  std::uint64_t body_size_ = 0;
};

}  // namespace weir::xlsx
