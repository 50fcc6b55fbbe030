#include "xlsx/sheet_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/number_text.hpp"
#include "text/time_text.hpp"
#include "text/value_text.hpp"
#include "xlsx/cell.hpp"

namespace weir::xlsx {
namespace {

constexpr std::size_t most_units_in_cell = 32'767;
constexpr std::size_t flushed_bytes = std::size_t{256} << 10;

/// As Excel counts: in UTF-16.
std::size_t units_in(std::string_view text) {
  std::size_t units = 0;
  for (const unsigned char byte : text) {
    if ((byte & 0xC0U) != 0x80) units += byte >= 0xF0 ? 2 : 1;
  }
  return units;
}

bool starts_with_control(std::string_view text) {
  return static_cast<unsigned char>(text.front()) < ' ' &&
         std::string_view("\t\n\r").find(text.front()) == std::string_view::npos;
}

bool starts_with_no_character(std::string_view text) {
  return text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
}

/// The underscore that ends it may be the one that starts the next character's own escape.
bool starts_as_escape(std::string_view text) {
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  if (text.size() < 7 || !text.starts_with("_x") || !std::ranges::all_of(text.substr(2, 4), is_hex))
    return false;
  const std::string_view rest = text.substr(6);
  return rest.starts_with('_') || starts_with_control(rest) || starts_with_no_character(rest);
}

/// Excel keeps 15 digits of what it shows. A fraction's last zeros don't count.
bool has_few_digits(std::string_view number) {
  constexpr std::size_t most_digits = 15;
  const bool has_point = number.find('.') != std::string_view::npos;
  if (has_point) number = number.substr(0, number.find_last_not_of('0') + 1);
  number.remove_prefix(std::min(number.find_first_not_of("-0."), number.size()));
  return number.size() - std::ranges::count(number, '.') <= most_digits;
}

int number_of(Style style) { return static_cast<int>(style); }

}  // namespace

void append_escaped(Buffer& out, std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text.front());
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '\r') {
      out.append(fmt::format("&#{};", static_cast<int>(byte)));
    } else if (starts_with_control(text) || starts_as_escape(text)) {
      out.append(fmt::format("_x{:04X}_", static_cast<int>(byte)));
    } else if (starts_with_no_character(text)) {
      out.append(text[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_");
      text.remove_prefix(2);
    } else {
      out.push(text.front());
    }
  }
}

SheetWriter::SheetWriter(const Schema& schema, Services services, std::vector<bool>& noted)
    : schema_(schema), services_(services), noted_(noted), widths_(schema.size()), body_(services.scratch()) {
  for (std::uint32_t column = 0; column < schema.size(); ++column) letters_.push_back(column_letters(column));
  begin_row();
  for (std::size_t column = 0; column < schema.size(); ++column)
    add_text(column, schema[column].name, Style::Header);
  end_row();
  flush();
}

void SheetWriter::write(const Chunk& chunk) {
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    begin_row();
    for (std::size_t column = 0; column < chunk.columns.size(); ++column) {
      if (!chunk[column].is_null(row)) add_value(column, chunk[column], row);
    }
    end_row();
  }
  flush();
}

void SheetWriter::begin_row() {
  if (row_ == most_rows) {
    throw failure(
        fmt::format("a sheet has room for {} rows below its header, and there are more", most_rows - 1))
        .with_hint(R"(put {batch} in the path and set "max_rows" in "batch", for several workbooks)");
  }
  ++row_;
  row_name_ = std::to_string(row_);
  xml_.append("<row r=\"" + row_name_ + "\">");
}

void SheetWriter::end_row() {
  xml_.append("</row>");
  if (xml_.size() >= flushed_bytes) flush();
}

void SheetWriter::flush() {
  body_.write(xml_.view());
  body_size_ += xml_.size();
  xml_.clear();
}

void SheetWriter::add_value(std::size_t column, const Column& values, std::size_t row) {
  text_.clear();
  write_text(text_, values, row);
  const bool is_text = values.type().has_bytes() || values.type().is_nested();
  if (!is_text && add_if_exact(column, values, row)) return;
  add_text(column, text_.view(), Style::General);
  if (is_text || noted_[column]) return;
  noted_[column] = true;
  services_.note(fmt::format(
      "column {}: Excel would change {}, so that and any like it are written as text, first in {}",
      quote(schema_[column].name), text_.view(), letters_[column] + row_name_));
}

bool SheetWriter::add_if_exact(std::size_t column, const Column& values, std::size_t row) {
  const std::string_view text = text_.view();
  switch (values.kind()) {
    case Kind::Bool:
      begin_cell(column, 0, text.size());
      xml_.append(values.get<Bool>(row) ? " t=\"b\"><v>1</v></c>" : " t=\"b\"><v>0</v></c>");
      return true;
    case Kind::Date: {
      const std::int64_t days = values.get<Date>(row);
      return std::abs(days) <= last_serial && add_time(column, days * micros_per_day, Style::Date);
    }
    case Kind::Timestamp:
      return add_time(column, values.get<Timestamp>(row), Style::Timestamp);
    case Kind::TimestampTz:
      return add_time(column, values.get<Timestamp>(row), Style::UtcTime);
    case Kind::Float: {
      // A cell holds a double, so only what it lacks is changed.
      const double number = values.get<Float>(row);
      if (!std::isnormal(number) && number != 0) return false;
      add_number(column, text, 0, text.size());
      return true;
    }
    default: {
      if (!has_few_digits(text)) return false;
      const int scale = values.kind() == Kind::Decimal ? values.type().scale() : 0;
      add_number(column, text, scale <= most_shown_scale ? number_of(Style::Whole) + scale : 0, text.size());
      return true;
    }
  }
}

/// Programs disagree about the days before March 1900.
bool SheetWriter::add_time(std::size_t column, std::int64_t micros, Style style) {
  constexpr std::int64_t first = (false_leap_day + 1 - serial_of_1970) * micros_per_day;
  constexpr std::int64_t end = (last_serial + 1 - serial_of_1970) * micros_per_day;
  if (micros < first || micros >= end || micros % 1000 != 0) return false;
  const std::int64_t millis = (micros + serial_of_1970 * micros_per_day) / 1000;
  std::array<char, scalar_text_room> room{};
  const char* serial_end = write_float(room.data(), static_cast<double>(millis) / (micros_per_day / 1e3));
  const bool is_fine = micros % micros_per_second != 0;
  // The style for milliseconds follows the plain one. A cell that is too narrow shows only ####.
  constexpr std::size_t room_for_zone_and_fraction = 6;
  const std::size_t width = text_.size() + (style == Style::Date ? 0 : room_for_zone_and_fraction);
  add_number(column, {room.data(), serial_end}, number_of(style) + (is_fine ? 1 : 0), width);
  return true;
}

void SheetWriter::begin_cell(std::size_t column, int style, std::size_t width) {
  widths_[column] = std::max(widths_[column], width);
  xml_.append("<c r=\"");
  xml_.append(letters_[column]);
  xml_.append(row_name_);
  if (style != 0) xml_.append("\" s=\"" + std::to_string(style));
  xml_.push('"');
}

void SheetWriter::add_number(std::size_t column, std::string_view number, int style, std::size_t width) {
  begin_cell(column, style, width);
  xml_.append("><v>");
  xml_.append(number);
  xml_.append("</v></c>");
}

void SheetWriter::add_text(std::size_t column, std::string_view text, Style style) {
  const std::size_t units = units_in(text);
  if (units > most_units_in_cell) {
    throw failure(fmt::format("the text for the cell {} has {} characters, and a cell holds {}",
                              letters_[column] + row_name_, units, most_units_in_cell))
        .in_column(schema_[column].name)
        .with_hint("shorten it or leave the column out, or write another format");
  }
  begin_cell(column, number_of(style), units);
  xml_.append(R"( t="inlineStr"><is><t xml:space="preserve">)");
  append_escaped(xml_, text);
  xml_.append("</t></is></c>");
}

std::string SheetWriter::head() const {
  constexpr std::size_t margin = 2;
  constexpr std::size_t widest = 60;
  std::string widths;
  for (std::size_t column = 0; column < widths_.size(); ++column) {
    widths += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", column + 1,
                          std::min(widths_[column] + margin, widest));
  }
  return fmt::format(
      R"(<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><dimension ref="A1:{}"/>)"
      R"(<sheetViews><sheetView workbookViewId="0">)"
      R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>)"
      R"({}<sheetData>)",
      (letters_.empty() ? "A" : letters_.back()) + row_name_,
      widths.empty() ? "" : "<cols>" + widths + "</cols>");
}

void SheetWriter::copy_to(const std::function<void(std::string_view)>& take) const {
  take(head());
  Buffer block;
  for (std::uint64_t done = 0; done < body_size_; done += block.size()) {
    services_.stop_if_cancelled();
    block.resize(std::min<std::uint64_t>(flushed_bytes, body_size_ - done));
    body_.read_at(done, block.data(), block.size());
    take(block.view());
  }
  take(tail);
}

}  // namespace weir::xlsx
