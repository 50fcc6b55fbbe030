#include "csv/framer.hpp"

#include "csv/messages.hpp"

namespace weir::csv {
namespace {

/// No block is more than this many times the usual size, unless it is one record.
constexpr std::size_t most_growth = 8;

/// The size of `bytes` without the blank lines that they end with.
std::size_t up_to_last_value(std::string_view bytes, const Dialect& dialect) {
  const std::size_t last = bytes.find_last_not_of(dialect.delimiter == "\t" ? " \r\n" : " \t\r\n");
  if (last == std::string_view::npos) return 0;
  return after_line_end(bytes, std::min(bytes.find_first_of("\r\n", last), bytes.size()));
}

}  // namespace

std::optional<std::size_t> CsvFramer::find_start(std::string_view bytes, bool ended) {
  if (dialect_) return after_return_ && bytes.starts_with('\n') ? 1 : 0;
  Seen seen = Seen::All;
  if (!ended) seen = file_.length ? Seen::Some : Seen::AllSoFar;
  auto preamble = read_preamble(bytes, seen, options_, file_.path);
  if (!preamble) return std::nullopt;
  const std::size_t size = preamble->size;
  dialect_ = preamble->dialect;
  drops_last_blanks_ = preamble->names.size() == 1 && !options_.keep_empty_rows;
  footer_ = {options_.skip_footer, preamble->names.size() == 1 && options_.keep_empty_rows};
  found_(std::move(*preamble));
  return size;
}

std::size_t CsvFramer::releasable(std::string_view bytes, bool ended) const {
  // In a file of one column, blank lines are nulls only if a value follows.
  if (footer_.rows == 0 && !drops_last_blanks_) return bytes.size();
  if (footer_.rows == 0 && dialect_->comment.empty()) return up_to_last_value(bytes, *dialect_);
  if (const std::size_t most = most_growth * block_bytes_; bytes.size() > most) {
    if (const std::size_t some = size_above(footer_, bytes.substr(0, most), *dialect_, false); some > 0)
      return some;
  }
  return size_above(footer_, bytes, *dialect_, ended);
}

/// Much piles up behind a long record or an open quote. Taken at once, its rows would need many times its
/// size.
Extent CsvFramer::next_block(std::string_view bytes, std::size_t stop, bool ended,
                             std::optional<std::uint64_t> limit) const {
  if (stop <= most_growth * block_bytes_) return whole_records(bytes, *dialect_, ended, limit, stop);
  const Extent some = whole_records(bytes.substr(0, block_bytes_), *dialect_, false, limit);
  return some.size > 0 ? some : whole_records(bytes, *dialect_, ended, 1, stop);
}

Cut CsvFramer::cut(std::string_view bytes, std::uint64_t /*line*/, bool ended,
                   std::optional<std::uint64_t> limit) {
  const bool started = dialect_.has_value();
  const auto start = find_start(bytes, ended);
  if (!start) return {};
  const std::string_view rest = bytes.substr(*start);
  const Extent extent = next_block(rest, releasable(rest, ended), ended, limit);
  Cut cut{.skip = *start,
          .size = extent.size,
          .skip_lines = started ? 0 : count_line_ends(bytes.substr(0, *start)),
          .lines = extent.lines,
          .records = extent.records,
          .context = static_cast<std::uint64_t>(extent.sequel)};
  if (ended && cut.size == 0) cut.skip = bytes.size();
  if (const std::size_t taken = cut.skip + cut.size; taken > 0) after_return_ = bytes[taken - 1] == '\r';
  return cut;
}

Error CsvFramer::too_long(std::string_view bytes, std::uint64_t line) const {
  return record_too_long(bytes, dialect_.value_or(options_.dialect(',')), line);
}

}  // namespace weir::csv
