// The rules of docs/csv.md for the rows below a header, as plainly as they can be put. It shares no code with
// the plugin, and sees the whole text at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csv/dialect.hpp"

namespace weir::test {

using Cell = std::optional<std::string>;

/// A row, or else a bad record.
struct Entry {
  std::uint64_t line = 0;
  std::vector<Cell> cells;
  std::string bad_text;
  bool operator==(const Entry&) const = default;
};

struct Table {
  csv::Dialect dialect;
  std::size_t width = 1;
  bool keep_empty_rows = false;
};

class SlowParser {
 public:
  SlowParser(std::string text, Table table) : text_(std::move(text)), table_(table) {}

  std::vector<Entry> entries(std::uint64_t line) {
    std::vector<Entry> entries;
    std::size_t up_to_last_value = 0;
    while (at_ < text_.size()) {
      const std::size_t start = at_;
      flawed_ = false;
      std::vector<Cell> cells = {field()};
      while (take(table_.dialect.delimiter)) {
        if (table_.dialect.spaced) take(' ');
        cells.push_back(field());
      }
      const std::string record = text_.substr(start, at_ - start);
      take('\r');
      take('\n');

      const bool blank = cells.size() == 1 && has_only(record, " \t");
      if (auto entry = judge(record, std::move(cells), blank)) {
        entry->line = line;
        entries.push_back(std::move(*entry));
      }
      if (!blank) up_to_last_value = entries.size();
      for (std::size_t i = start; i < at_; ++i)
        line += text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n') ? 1 : 0;
    }
    if (!table_.keep_empty_rows) entries.resize(up_to_last_value);
    return entries;
  }

 private:
  static bool has_only(const std::string& text, const std::string& these) {
    return text.find_first_not_of(these) == std::string::npos;
  }

  std::optional<Entry> judge(const std::string& record, std::vector<Cell> cells, bool blank) const {
    const Entry nulls{.cells = std::vector<Cell>(table_.width)};
    if (blank) return table_.width == 1 ? std::optional(nulls) : std::nullopt;
    const bool fits = cells.size() == table_.width;
    const bool empty = fits ? cells == nulls.cells : has_only(record, {' ', '\t', table_.dialect.delimiter});
    if (empty) return table_.keep_empty_rows ? std::optional(nulls) : std::nullopt;
    return fits && !flawed_ ? Entry{.cells = std::move(cells)} : Entry{.bad_text = record};
  }

  bool take(std::optional<char> wanted) {
    const bool there = at_ < text_.size() && text_[at_] == wanted;
    at_ += there ? 1 : 0;
    return there;
  }

  /// The text up to `stop` or the end of the line.
  std::string take_until(char stop) {
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_of(std::string{stop, '\r', '\n'}, at_), text_.size());
    return text_.substr(start, at_ - start);
  }

  /// What follows an opening quote, if it is ever closed.
  Cell take_quoted() {
    std::string value;
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == table_.dialect.quote && !take(c)) return value;
      value += c;
    }
    return std::nullopt;
  }

  Cell field() {
    const char delimiter = table_.dialect.delimiter;
    const std::size_t start = at_;
    if (!take(table_.dialect.quote)) {
      const std::string value = take_until(delimiter);
      return value.empty() ? Cell() : value;
    }
    Cell value = take_quoted();
    if (!value) {
      flawed_ = true;
      at_ = start;
      return take_until('\n');
    }
    const std::string rest = take_until(delimiter);
    if (delimiter == '\t' && !rest.empty()) {
      at_ = start;
      return take_until(delimiter);
    }
    flawed_ = flawed_ || !has_only(rest, " \t");
    return value;
  }

  std::string text_;
  Table table_;
  std::size_t at_ = 0;
  bool flawed_ = false;
};

}  // namespace weir::test
