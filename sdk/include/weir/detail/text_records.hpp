// The records of a TextSource before their values are read, and the inputs that they come from.
#pragma once

#include <map>
#include <weir/builder.hpp>
#include <weir/source.hpp>

namespace weir::detail {

/// An input that is read twice: for its types, and then for its rows. What a pipe gave is kept on disk.
class TwiceRead {
 public:
  TwiceRead(Services services, InputFile input) : services_(services), input_(std::move(input)) {}

  const std::string& path() const { return input_.path; }

  File::Read read(char* bytes, std::size_t capacity) {
    if (is_second_ && replayed_ < kept_bytes_) {
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(capacity, kept_bytes_ - replayed_));
      kept_.value().read_at(replayed_, bytes, count);
      replayed_ += count;
      return {count, has_ended_ && replayed_ == kept_bytes_};
    }
    if (has_ended_) return {0, true};
    if (!file_) file_ = services_.open(input_.path);
    const File::Read read = file_->read(bytes, capacity);
    has_ended_ = read.ended;
    if (has_ended_) file_.reset();
    if (!is_second_ && !input_.length) keep({bytes, read.count});
    return read;
  }

  void begin_second() {
    is_second_ = true;
    if (!input_.length) return;
    file_.reset();
    has_ended_ = false;
  }

 private:
  void keep(std::string_view bytes) {
    if (!kept_) kept_ = services_.scratch();
    kept_->write(bytes);
    kept_bytes_ += bytes.size();
  }

  Services services_;
  InputFile input_;
  std::optional<File> file_;
  std::optional<File> kept_;
  std::uint64_t kept_bytes_ = 0;
  std::uint64_t replayed_ = 0;
  bool has_ended_ = false;
  bool is_second_ = false;
};

/// Some records of one file. Each column has only the values that were set, so sparse ones cost little.
class TextRecords {
 public:
  struct Values {
    std::string name;
    std::vector<std::uint32_t> records = {};  // For each value: its record's index. They rise.
    std::vector<Range> bytes = {};
  };

  std::size_t size() const { return lines.size(); }
  std::size_t memory() const { return values_.size() + texts_.size(); }

  /// From here on, a record that sets any other column is a bad one.
  void fix_columns(const Schema& schema) {
    columns.clear();
    by_name_.clear();
    for (const Field& field : schema) column_named(field.name);
    are_fixed_ = true;
  }

  void add_line(std::string_view line) {
    if (has_line_) texts_.push_back('\n');
    has_line_ = true;
    texts_.append(line);
  }
  /// Of the record being made.
  std::string_view open_text() const { return std::string_view(texts_).substr(text_ends_.back()); }

  void set(std::string_view column, std::string_view text) {
    Values& values = columns[column_named(column)];
    if (is_set(values)) throw bad_row("the record has this column twice").in_column(column);
    values.records.push_back(static_cast<std::uint32_t>(size()));
    values.bytes.push_back({values_.size(), values_.size() + text.size()});
    values_.append(text);
    has_value_ = true;
  }

  /// One that has set no column is no record, unless it is a bad one.
  void end_record(std::uint64_t line, std::optional<Error> fault) {
    if (fault) {
      take_back_values();
      faults.emplace(size(), std::move(*fault));
    }
    if (has_value_ || fault) {
      lines.push_back(line);
      text_ends_.push_back(texts_.size());
    }
    texts_.resize(text_ends_.back());
    has_line_ = false;
    has_value_ = false;
  }

  weir_text value_of(const Values& column, std::size_t index) const {
    const Range bytes = column.bytes[index];
    return {values_.data() + bytes.begin, bytes.size()};
  }

  /// A record as it stands in the input.
  std::string_view text_of(std::size_t record) const {
    return std::string_view(texts_).substr(text_ends_[record], text_ends_[record + 1] - text_ends_[record]);
  }

  void clear() {
    for (Values& values : columns) values = {std::move(values.name)};
    lines.clear();
    faults.clear();
    values_.clear();
    texts_.clear();
    text_ends_ = {0};
  }

  std::vector<Values> columns;          // In the order in which they were first set.
  std::vector<std::uint64_t> lines;     // On which each record starts.
  std::map<std::size_t, Error> faults;  // By the index of a bad record.

 private:
  static constexpr std::size_t max_columns = 10'000;

  std::size_t column_named(std::string_view name) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
    if (name.empty() || name.find('\0') != std::string_view::npos)
      throw bad_row(quote(name) + " can't be the name of a column");
    if (are_fixed_) {
      throw bad_row("no record that the types were inferred from has this column")
          .in_column(name)
          .with_hint(R"(declare it in "types", or set "infer" to "all")");
    }
    if (columns.size() == max_columns) throw failure("there are more than 10000 columns");
    by_name_.emplace(name, columns.size());
    columns.push_back({std::string(name)});
    return columns.size() - 1;
  }

  bool is_set(const Values& values) const {
    return !values.records.empty() && values.records.back() == size();
  }

  void take_back_values() {
    for (Values& values : columns) {
      if (!is_set(values)) continue;
      values.records.pop_back();
      values.bytes.pop_back();
    }
  }

  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::string values_;
  std::string texts_;
  std::vector<std::size_t> text_ends_ = {0};
  bool are_fixed_ = false;
  bool has_line_ = false;  // These two are of the record being made.
  bool has_value_ = false;
};

}  // namespace weir::detail
