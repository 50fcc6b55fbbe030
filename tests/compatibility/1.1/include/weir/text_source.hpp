// Sources of a text format. You cut each record into named texts, and the host finds the columns and their
// types, and reads the values, as it does for `csv`.
//
// plugin.hpp doesn't include this.
#pragma once

#include <weir/detail/line_reader.hpp>
#include <weir/detail/typing.hpp>
#include <weir/take.hpp>
#include <weir/typing_options.hpp>

namespace weir {

/// The record that starts on one line.
class TextRecord {
 public:
  TextRecord(detail::LineReader& lines, detail::TextRecords& records) : lines_(lines), records_(records) {}

  /// Copies a value. A column that isn't set is null, and so is an empty text in any column but one of text.
  void set(std::string_view column, std::string_view text) { records_.set(column, text); }

  /// Makes the next line part of this record, and gives it; or nothing at the file's end. The line before is
  /// no longer valid.
  std::optional<std::string_view> next_line() {
    if (records_.open_text().size() > detail::LineReader::longest)
      throw failure("the record is longer than 64 MiB");
    const auto line = lines_.next();
    if (!line) return std::nullopt;
    records_.add_line(*line);
    return line;
  }

 private:
  detail::LineReader& lines_;
  detail::TextRecords& records_;
};

namespace detail {

struct TextOptions {
  static void add_to(Description& description) {
    declare_type_options(description);
    declare_spelling_options(description);
    description.uses_files().reads_text();
  }
};

}  // namespace detail

/// A class derived from this has a `describe()`, and a constructor `(const Options&, SourceSetup&)` that
/// gives this one its function. It gets all the options that `csv` has for finding files and typing values,
/// from `path` to `date_format`.
class TextSource : public Source {
 public:
  /// Is given each line that no record has taken. It sets the record's columns, or none to skip the line, or
  /// throws bad_row(). Each reading of each file has a fresh copy, which may keep a header in its captures.
  using CutRecord = std::function<void(std::string_view line, TextRecord& record)>;

  using TextOptions = detail::TextOptions;

  TextSource(const Options& options, SourceSetup& setup, CutRecord cut)
      : services_(setup.services()), cut_(std::move(cut)), typing_(options, setup) {
    for (InputFile& file : setup.files()) inputs_.emplace_back(services_, std::move(file));
    const bool is_whole = show_sample();
    setup.set_schema(typing_.decide(is_whole));
    records_.fix_columns(setup.schema());
  }

  void start(const Needs& needs) final { needs_ = needs; }

  std::unique_ptr<Split> next_split() final {
    if (std::exchange(is_offered_, true)) return nullptr;
    return std::make_unique<Whole>(*this);
  }

 private:
  struct Whole final : Split {
    explicit Whole(TextSource& source_) : source(source_) {}
    void read(SourceOutput& out) override {
      for (detail::TwiceRead& input : source.inputs_) {
        input.begin_second();
        source.scan(input, UINT64_MAX, [&] { source.emit(input.path(), out); });
      }
    }
    TextSource& source;
  };

  /// Gives whether that was all there is.
  bool show_sample() {
    std::uint64_t left = typing_.sample();
    for (std::size_t i = 0; i < inputs_.size() && left > 0; ++i)
      left -= scan(inputs_[i], left, [&] { typing_.see(records_, i); });
    return left > 0;
  }

  /// Cuts up to `most` records, and gives how many. `take` is called whenever there are enough for a chunk.
  std::uint64_t scan(detail::TwiceRead& input, std::uint64_t most, const std::function<void()>& take) {
    detail::LineReader lines(services_, input.path(), detail::LineReader::LoneCr::EndsLine,
                             [&](char* bytes, std::size_t capacity) { return input.read(bytes, capacity); });
    CutRecord cut = cut_;
    std::uint64_t count = 0;
    for (bool has_more = true; has_more;) {
      has_more = count + records_.size() < most && cut_next(lines, cut, input.path());
      const bool is_full =
          records_.size() >= services_.chunk_rows() || records_.memory() >= detail::PendingRows::max_bytes;
      if (has_more && !is_full && !lines.is_idle()) continue;
      if (records_.size() > 0) take();
      count += records_.size();
      records_.clear();
    }
    return count;
  }

  /// Gives false at the file's end.
  bool cut_next(detail::LineReader& lines, CutRecord& cut, const std::string& path) {
    TextRecord record(lines, records_);
    const auto line = record.next_line();
    if (!line) return false;
    const std::uint64_t first_line = lines.number();
    std::optional<Error> fault;
    try {
      cut(*line, record);
    } catch (Error& error) {
      if (error.fault != Fault::BadRow) throw std::move(error).in_file(path, first_line);
      fault = std::move(error);
    }
    // Only now, so that the record has taken all its lines.
    if (auto misspelt = detail::utf8_fault(records_.open_text())) fault = std::move(misspelt);
    records_.end_record(first_line, std::move(fault));
    return true;
  }

  void emit(const std::string& path, SourceOutput& out) {
    const Chunk all = typing_.read(records_, needs_);
    std::vector<std::uint32_t> kept;
    std::vector<std::uint64_t> lines;
    for (std::uint32_t record = 0; record < all.rows; ++record) {
      const std::uint64_t line = records_.lines[record];
      if (const auto fault = records_.faults.find(record); fault != records_.faults.end()) {
        out.reject(kept.size(), Unit::Line, Error(fault->second).in_file(path, line),
                   records_.text_of(record));
      } else {
        kept.push_back(record);
        lines.push_back(line);
      }
    }
    if (!kept.empty()) out.emit(kept.size() == all.rows ? all : take(all, kept), path, Unit::Line, lines);
  }

  Services services_;
  CutRecord cut_;
  detail::Typing typing_;
  std::vector<detail::TwiceRead> inputs_;
  detail::TextRecords records_;
  Needs needs_;
  bool is_offered_ = false;
};

}  // namespace weir
