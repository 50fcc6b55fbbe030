#include <fmt/core.h>

#include "json/layout.hpp"
#include "records/structure.hpp"

namespace weir::json {
namespace {

bool is_blank(std::string_view line) { return std::all_of(line.begin(), line.end(), is_json_space); }

bool is_array_of_objects(std::string_view line) {
  const auto first = std::find_if_not(line.begin(), line.end(), is_json_space);
  if (first == line.end() || *first != '[') return false;
  const auto second = std::find_if_not(first + 1, line.end(), is_json_space);
  return second != line.end() && *second == '{';
}

class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text), feed_(find('\n')), return_(find('\r')) {}

  bool ended() const { return at_ >= text_.size(); }
  /// Where the next line starts.
  std::size_t at() const { return std::min(at_, text_.size()); }

  /// A line, without its end.
  std::string_view next() {
    if (feed_ < at_) feed_ = find('\n');
    if (return_ < at_) return_ = find('\r');
    const std::size_t end = std::min(feed_, return_);
    const std::string_view line = text_.substr(at_, end - at_);
    at_ = end + (feed_ == end + 1 ? 2 : 1);
    return line;
  }

 private:
  std::size_t find(char c) const { return std::min(text_.find(c, at_), text_.size()); }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t feed_;  // The next of each kind of line end, kept so that a missing kind is sought only once.
  std::size_t return_;
};

class LineFramer : public Framer {
 public:
  Cut cut(std::string_view bytes, std::uint64_t /*line*/, bool ended,
          std::optional<std::uint64_t> limit) override {
    if (!ended) {
      if (bytes.ends_with('\r')) bytes.remove_suffix(1);  // Its LF may be on the way.
      const auto last =
          std::find_if(bytes.rbegin(), bytes.rend(), [](char c) { return c == '\n' || c == '\r'; });
      bytes = {bytes.begin(), last.base()};
    }
    Cut cut;
    if (is_blank(bytes)) {
      cut.skip = bytes.size();
      cut.skip_lines = count_line_ends(bytes);
      return cut;
    }
    if (limit) {
      Lines lines(bytes);
      while (cut.records < *limit && !lines.ended()) cut.records += is_blank(lines.next()) ? 0 : 1;
      bytes = bytes.substr(0, lines.at());
    }
    cut.size = bytes.size();
    cut.lines = count_line_ends(bytes);
    return cut;
  }

  Error too_long(std::string_view bytes, std::uint64_t line) const override {
    return failure(fmt::format("the line that starts {} is longer than {} MiB", quote(bytes, 40),
                               max_record_bytes >> 20U))
        .with_hint("the source \"json\" streams the records of one large document")
        .in_file("", line);
  }
};

class LineLayout : public Layout {
 public:
  explicit LineLayout(std::optional<Pointer> pointer) : pointer_(std::move(pointer)) {}

  std::unique_ptr<Framer> make_framer() const override { return std::make_unique<LineFramer>(); }

  std::vector<Record> records_of(const Block& block) const override {
    std::vector<Record> records;
    std::uint64_t number = block.line;
    for (Lines lines(block.bytes); !lines.ended(); ++number) {
      const std::string_view line = lines.next();
      if (is_blank(line)) continue;
      if (pointer_ || is_array_of_objects(line)) {
        add_document(line, number, records);
      } else {
        records.emplace_back(line, number);
      }
    }
    return records;
  }

  std::string hint_for_malformed() const override {
    return "each line must be one JSON value; the source \"json\" (--from json) reads any other layout";
  }

 private:
  /// A line in which the records can't be found is one bad row.
  void add_document(std::string_view line, std::uint64_t number, std::vector<Record>& records) const {
    const std::size_t before = records.size();
    try {
      RecordFinder finder(pointer_ ? *pointer_ : top_);
      JsonCursor cursor{line, true, number};
      while (auto record = finder.next(cursor)) records.push_back(std::move(*record));
      finder.finish(number);
    } catch (Error& error) {
      records.resize(before);
      records.emplace_back(line, number).fault = std::make_unique<Error>(std::move(error));
    }
  }

  std::optional<Pointer> pointer_;
  Pointer top_;
};

}  // namespace

std::unique_ptr<Layout> line_layout(std::optional<Pointer> pointer) {
  return std::make_unique<LineLayout>(std::move(pointer));
}

}  // namespace weir::json
