#include "xlsx/sheet_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "text/time_text.hpp"

namespace weir::xlsx {
namespace {

constexpr std::size_t rows_depth = 2;

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

bool find_rows(XmlPull& xml) {
  if (!xml.next_child(0)) throw damaged_workbook("a sheet is not XML");
  while (xml.next_child(1)) {
    if (xml.name() == "sheetData") return true;
  }
  return false;
}

}  // namespace

bool holds_data(XmlPull& xml) {
  if (!find_rows(xml)) return false;
  while (xml.next_child(rows_depth)) {
    while (xml.next_child(rows_depth + 1)) {
      if (xml.next_child(rows_depth + 2)) return true;
    }
  }
  return false;
}

SheetReader::SheetReader(XmlPull& xml, const CellContext& context, std::span<const std::string> nulls)
    : xml_(xml), context_(context), nulls_(nulls), is_in_rows_(find_rows(xml)) {}

bool SheetReader::next(SheetRow& row) {
  while (is_in_rows_ && xml_.next_child(rows_depth)) {
    if (xml_.name() != "row") continue;
    const std::string_view stated = xml_.raw_attribute("r");
    const std::uint32_t number = stated.empty() ? row_ + 1 : number_in<std::uint32_t>(stated).value_or(0);
    if (number <= row_ || number > most_rows)
      throw damaged_workbook(
          fmt::format("after row {} comes one that is out of order, or beyond the last", row_));
    row_ = number;
    next_column_ = 0;
    row.number = number;
    row.cells.clear();
    row.text.clear();
    row.has_nulls = false;
    while (xml_.next_child(rows_depth + 1)) {
      if (xml_.name() == "c") read_cell(row);
    }
    return true;
  }
  // The zip file's checksum is checked only at the part's end.
  is_in_rows_ = false;
  if (xml_.next_child(0)) throw damaged_workbook("a sheet has two roots");
  return false;
}

void SheetReader::place_cell() {
  std::uint32_t column = next_column_;
  if (const std::string_view stated = xml_.raw_attribute("r"); !stated.empty())
    column = Reference::parse(stated).value_or(Reference()).column.value_or(most_columns);
  if (column < next_column_ || column >= most_columns)
    throw damaged_workbook(
        fmt::format("row {} has a cell that is out of order, or beyond the last column", row_));
  column_ = static_cast<std::uint16_t>(column);
  next_column_ = column + 1;
}

SheetReader::Stored SheetReader::stored_kind() const {
  const std::string_view type = xml_.raw_attribute("t");
  if (type.empty() || type == "n") return Stored::Number;
  if (type == "s") return Stored::Shared;
  if (type == "b") return Stored::Bool;
  if (type == "e") return Stored::Error;
  return type == "d" ? Stored::Date : Stored::Text;
}

void SheetReader::read_cell(SheetRow& row) {
  place_cell();
  Stored stored = stored_kind();
  const std::size_t style = number_in<std::size_t>(xml_.raw_attribute("s")).value_or(0);
  const Format format = style < context_.formats.size() ? context_.formats[style] : Format();
  bool has_formula = false;
  bool has_value = false;
  value_.clear();
  while (xml_.next_child(rows_depth + 2)) {
    if (xml_.name() == "v") {
      xml_.read_text(value_);
      if (stored == Stored::Text) unescape_string(value_, 0);
      has_value = stored == Stored::Text || !trimmed(value_).empty();
    } else if (xml_.name() == "is") {
      value_.clear();
      read_rich_text(xml_, value_);
      stored = Stored::Text;
      has_value = true;
    } else if (xml_.name() == "f") {
      has_formula = true;
    }
  }
  if (has_value) {
    add_value(stored, format, row);
  } else if (has_formula) {
    add_text(CellKind::Fault, "has a formula whose result is not stored", row);
  }
}

bool SheetReader::is_null(std::string_view text) const {
  return std::ranges::find(nulls_, text) != nulls_.end();
}

void SheetReader::add_value(Stored stored, Format format, SheetRow& row) const {
  const std::string_view bare = trimmed(value_);
  if (stored == Stored::Shared || stored == Stored::Text) {
    const std::string_view text = stored == Stored::Text ? value_ : context_.strings.at(bare);
    if (is_null(text)) {
      row.has_nulls = true;
    } else {
      add_text(CellKind::Text, text, row);
    }
  } else if (stored == Stored::Bool) {
    row.cells.push_back(
        {.column = column_, .kind = CellKind::Bool, .value = bare == "0" || bare == "false" ? 0 : 1});
  } else if (is_null(bare)) {
    row.has_nulls = true;
  } else if (stored == Stored::Error) {
    add_text(CellKind::Fault, "has the error " + quote(bare, 20), row);
  } else if (stored == Stored::Date) {
    add_iso_time(row);
  } else {
    add_number(format, row);
  }
}

void SheetReader::add_text(CellKind kind, std::string_view text, SheetRow& row) const {
  if (row.text.size() + text.size() > XmlPull::max_token_bytes)
    throw failure(fmt::format("row {} has more than 64 MiB of text, which is the limit", row_));
  row.cells.push_back({.column = column_,
                       .kind = kind,
                       .text_size = static_cast<std::uint32_t>(text.size()),
                       .value = std::ssize(row.text)});
  row.text += text;
}

void SheetReader::add_number(Format format, SheetRow& row) const {
  constexpr double exact_ints = 0x1p53;
  const std::string_view text = trimmed(value_);
  auto whole = number_in<std::int64_t>(text);
  const auto number = whole ? static_cast<double>(*whole) : number_in<double>(text);
  if (!number) {
    add_text(CellKind::Fault, "is stored as the number " + quote(text, 40) + ", which is none", row);
    return;
  }
  if (format.shows != Format::Shows::Number) {
    if (const auto time = time_in(*number, format.shows)) {
      row.cells.push_back(*time);
    } else {
      add_text(CellKind::Fault, fmt::format("has the format of a date, but {} is no day", text), row);
    }
    return;
  }
  if (!whole && std::abs(*number) < exact_ints && *number == std::trunc(*number))
    whole = static_cast<std::int64_t>(*number);
  const bool is_padded = format.least_digits > 1 &&
                         std::abs(*number) < std::pow(10.0, static_cast<double>(format.least_digits - 1));
  row.cells.push_back({.column = column_,
                       .kind = whole ? CellKind::Int : CellKind::Float,
                       .is_padded = is_padded,
                       .value = whole.value_or(std::bit_cast<std::int64_t>(*number))});
}

/// A spreadsheet keeps milliseconds. The digits below them are what is left of a division by 86,400.
std::optional<Cell> SheetReader::time_in(double serial, Format::Shows shows) const {
  using Shows = Format::Shows;
  constexpr std::int64_t days_to_1904 = 1462;
  if (std::isnan(serial) || std::abs(serial) >= last_serial + 1) return std::nullopt;
  const std::int64_t micros = std::llround(serial * (micros_per_day / 1e3)) * 1000;
  const auto cell = [&](CellKind kind, std::int64_t value) {
    return Cell{.column = column_, .kind = kind, .value = value};
  };
  const bool has_no_day = micros >= 0 && micros < micros_per_day;
  if (shows == Shows::Duration || (shows == Shows::Time && micros < 0))
    return cell(CellKind::Duration, micros);
  if (has_no_day && (shows == Shows::Time || !context_.counts_from_1904)) return cell(CellKind::Time, micros);

  // LibreOffice, and others, go on below day 0 with no false leap day.
  const std::int64_t day = micros / micros_per_day;
  std::int64_t shift = day > 0 && day < false_leap_day ? 1 : 0;
  if (context_.counts_from_1904) shift = days_to_1904;
  if (!context_.counts_from_1904 && day == false_leap_day) return std::nullopt;
  const std::int64_t since_1970 = micros + (shift - serial_of_1970) * micros_per_day;
  if (shows == Shows::Date && micros % micros_per_day == 0)
    return cell(CellKind::Date, since_1970 / micros_per_day);
  return cell(shows == Shows::UtcTime ? CellKind::UtcTime : CellKind::Timestamp, since_1970);
}

void SheetReader::add_iso_time(SheetRow& row) const {
  const std::string text(trimmed(value_));
  const auto add = [&](CellKind kind, std::optional<std::int64_t> value) {
    if (value) row.cells.push_back({.column = column_, .kind = kind, .value = *value});
    return value.has_value();
  };
  const bool is_added = add(CellKind::Date, parse_date(text)) ||
                        add(CellKind::Timestamp, parse_timestamp(text)) ||
                        add(CellKind::UtcTime, parse_timestamptz(text)) ||
                        add(CellKind::Time, parse_timestamp("1970-01-01 " + text));
  if (is_added) return;
  if (utf8_prefix(text) != text.size()) throw damaged_workbook(quote(text, 40) + " is not UTF-8");
  add_text(CellKind::Text, text, row);
}

}  // namespace weir::xlsx
