#include "xlsx/destination.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "xlsx/cell.hpp"

namespace weir::xlsx {
namespace {

void check_sheet_name(const std::string& name) {
  constexpr std::ptrdiff_t longest = 31;
  const auto characters =
      std::ranges::count_if(name, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
  const bool has_odd_mark =
      name.find_first_of("[]:*?/\\") != std::string::npos || name.starts_with('\'') || name.ends_with('\'');
  if (characters > 0 && characters <= longest && !has_odd_mark) return;
  throw mistake(quote(name) + " can't name a sheet")
      .in_option("sheet")
      .with_hint("a name has 1 to 31 characters, none of [ ] : * ? / \\, and no ' at either end");
}

}  // namespace

Description XlsxDestination::describe() {
  return Description(
             "xlsx",
             "Writes a sheet of an Excel workbook.\n"
             "Several destinations with one path each fill a sheet. Text is never a formula, and a value "
             "that Excel would change is written as text, with a note.")
      .optional<std::string>("sheet",
                             "Its name. By default Sheet1, Sheet2 and so on, or the table's of many.")
      .names_table()
      .uses_files()
      .shares_file()
      .extensions({".xlsx"})
      .example(R"({"path": "report.xlsx", "sheet": "Orders"})");
}

XlsxDestination::XlsxDestination(const Options& options, DestinationSetup& setup)
    : services_(setup.services()),
      schema_(setup.input_schema()),
      path_(options.find<std::string>("path").value_or("")),
      name_(options.find<std::string>("sheet")),
      file_per_batch_(setup.file_per_batch()),
      noted_(schema_.size()) {
  if (name_) check_sheet_name(*name_);
  if (schema_.size() > most_columns)
    throw mistake(
        fmt::format("a sheet has room for {} columns, and there are {}", most_columns, schema_.size()));
  setup.encoded = schema_;
}

XlsxDestination::~XlsxDestination() {
  if (book_) *book_ = {};  // It has been written, or never will be.
}

void XlsxDestination::open() {
  if (file_per_batch_) return;
  Book& book = services_.share<Book>("weir.xlsx_book/1", path_, [] { return std::make_unique<Book>(); });
  const std::string name = name_in(book);
  book.sheets.push_back({name, &sheet_.emplace(schema_, services_, noted_)});
  book_ = &book;
}

std::string XlsxDestination::name_in(const Book& book) const {
  const std::string name = name_.value_or(fmt::format("Sheet{}", book.sheets.size() + 1));
  const auto is_same = [&](const NamedSheet& other) { return equal_ignoring_case(other.name, name); };
  if (std::ranges::none_of(book.sheets, is_same)) return name;
  throw mistake("two destinations write the sheet " + quote(name)).in_option("sheet");
}

Chunk XlsxDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& /*bad*/) const {
  for (const Column& column : chunk.columns) add_weights(column, costs);
  return chunk;
}

void XlsxDestination::write(const Chunk& piece, BadRows& /*bad*/) {
  if (!sheet_) sheet_.emplace(schema_, services_, noted_);
  sheet_->write(piece);
}

void XlsxDestination::end_batch(BadRows& /*bad*/) {
  if (!file_per_batch_ || !sheet_) return;
  write_file(std::array{NamedSheet{name_in({}), &*sheet_}});
  sheet_.reset();
}

void XlsxDestination::finish() {
  if (!book_) return;
  ++book_->finished;
  if (book_->finished == book_->sheets.size()) write_file(book_->sheets);
}

void XlsxDestination::write_file(std::span<const NamedSheet> sheets) const {
  File file = services_.create().file;
  write_workbook(sheets, file);
}

}  // namespace weir::xlsx
