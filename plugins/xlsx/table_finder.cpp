#include "xlsx/table_finder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weir::xlsx {
namespace {

std::uint32_t row_count_in(const Options& options, const char* name) {
  const std::int64_t count = options.find<std::int64_t>(name).value_or(0);
  if (count < 0) throw mistake("a count can't be negative").in_option(name);
  return static_cast<std::uint32_t>(std::min<std::int64_t>(count, most_rows));
}

void read_range(const std::string& text, TableOptions& table) {
  const std::size_t colon = text.find(':');
  const auto first = Reference::parse(text.substr(0, colon));
  const auto last = Reference::parse(colon == std::string::npos ? cell_name(most_columns - 1, most_rows)
                                                                : text.substr(colon + 1));
  if (first && last) {
    table.first_column = first->column.value_or(table.first_column);
    table.first_row = first->row.value_or(table.first_row);
    table.last_column = last->column.value_or(table.last_column);
    table.last_row = last->row.value_or(table.last_row);
    if (first->row) table.seeks_title = false;
    if (table.first_column <= table.last_column && table.first_row <= table.last_row) return;
  }
  throw mistake(quote(text) + " is not a range")
      .in_option("range")
      .with_hint("write it as B3:F20, B3:F, B:F or B3");
}

}  // namespace

void TableOptions::declare(Description& description) {
  description.optional<std::string>("range", "The cells to read, as B3:F20, B3:F, B:F or B3.")
      .option<bool>("header", "Whether the first row names the columns.", "true")
      .optional<std::int64_t>("skip_rows",
                              "The rows above the header, from the top of the sheet or the range.")
      .optional<std::int64_t>("skip_footer", "The filled rows to leave out at the end, such as totals.")
      .option<bool>("keep_empty_rows", "Reads an empty row as one of nulls.", "false")
      .optional<TextList>("null", "Texts and errors that stand for null, such as #N/A.");
}

TableOptions::TableOptions(const Options& options)
    : seeks_title(!options.has("skip_rows")),
      has_header(options.get<bool>("header")),
      keeps_empty_rows(options.get<bool>("keep_empty_rows")),
      footer_rows(row_count_in(options, "skip_footer")),
      nulls(options.find<TextList>("null").value_or(TextList())) {
  if (const auto range = options.find<std::string>("range")) read_range(*range, *this);
  first_row += row_count_in(options, "skip_rows");
}

TableFinder::TableFinder(SheetReader& sheet, const TableOptions& options, Notes& notes, std::size_t file)
    : sheet_(sheet), options_(options), notes_(notes), file_(file) {
  if (options.seeks_title && options.has_header) skip_title();
  if (!look_ahead(1)) return;
  const bool is_one_column =
      ahead_.front().cells.size() == 1 && (!look_ahead(2) || ahead_[1].cells.size() == 1);
  keeps_empty_rows_ = options.keeps_empty_rows || is_one_column;
  last_given_ = ahead_.front().number - 1;
  if (!options.has_header) return;
  header_ = std::move(ahead_.front());
  ahead_.pop_front();
  last_given_ = header_.number;
}

bool TableFinder::read_filled(SheetRow& row) {
  const auto is_outside = [&](const Cell& cell) {
    return cell.column < options_.first_column || cell.column > options_.last_column;
  };
  while (sheet_.next(row)) {
    if (row.number < options_.first_row || row.number > options_.last_row) continue;
    last_seen_ = row.number;
    std::erase_if(row.cells, is_outside);
    if (!row.cells.empty() || row.has_nulls) return true;
  }
  return false;
}

/// Gives whether there are then that many.
bool TableFinder::look_ahead(std::size_t count) {
  while (ahead_.size() < count) {
    if (read_filled(ahead_.emplace_back())) continue;
    ahead_.pop_back();
    return false;
  }
  return true;
}

/// A title is rows of one cell each, above a wider one.
void TableFinder::skip_title() {
  constexpr std::size_t most_title_rows = 20;
  std::size_t rows = 0;
  while (rows <= most_title_rows && look_ahead(rows + 1) && ahead_[rows].cells.size() == 1) ++rows;
  if (rows == 0 || rows > most_title_rows || rows == ahead_.size()) return;

  Buffer title;
  ahead_.front().spell(ahead_.front().cells.front(), title);
  const std::uint32_t table_row = ahead_[rows].number;
  const bool is_set_off = table_row > ahead_[rows - 1].number + 1;
  const std::string text =
      is_set_off ? fmt::format(R"(skipped the title {}; if it is the header, set "skip_rows" to 0)",
                               quote(title.view()))
                 : fmt::format(R"(the header is the one cell {}; if that is a title, set "skip_rows" to {})",
                               quote(title.view()), table_row - options_.first_row);
  notes_.add({.cause = is_set_off ? "title" : "narrow header",
              .text = text,
              .file = file_,
              .line = ahead_.front().number});
  if (is_set_off) ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(rows));
}

bool TableFinder::next(SheetRow& record) {
  const bool has_record = look_ahead(options_.footer_rows + 1);
  const bool keeps_last_empty_rows = options_.keeps_empty_rows && options_.footer_rows == 0;
  std::uint32_t next_filled = has_record ? ahead_.front().number : 0;
  if (!has_record && keeps_last_empty_rows && last_given_ > 0) next_filled = last_seen_ + 1;

  if (last_given_ + 1 < next_filled) {
    if (keeps_empty_rows_) {
      ++last_given_;
      record = {.number = last_given_};
      return true;
    }
    if (empty_rows_ == 0) first_empty_row_ = last_given_ + 1;
    empty_rows_ += next_filled - last_given_ - 1;
  }
  if (!has_record) {
    note_empty_rows();
    return false;
  }
  record = std::move(ahead_.front());
  ahead_.pop_front();
  last_given_ = record.number;
  return true;
}

void TableFinder::note_empty_rows() const {
  if (empty_rows_ == 0) return;
  notes_.add(
      {.cause = "empty rows",
       .text = fmt::format(R"(skipped {} empty row{}; to read such rows as nulls, set "keep_empty_rows")",
                           empty_rows_, empty_rows_ == 1 ? "" : "s"),
       .file = file_,
       .line = first_empty_row_});
}

}  // namespace weir::xlsx
