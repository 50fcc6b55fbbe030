#include "tables/batch_writer.hpp"
#include "native/at_scope_end.hpp"

namespace weir::tables {
namespace {

constexpr std::size_t least_bulk_rows = 200;
constexpr int pause_after_refusal = 8;

/// The rows of a refused part among which one is bad: the one that the database names, or else all.
Range suspects_in(Range part, std::optional<std::size_t> named) {
  if (!named || *named >= part.size()) return part;
  return {part.begin + *named, part.begin + *named + 1};
}

}  // namespace

void BatchWriter::write(const Column& rows, const Refuse& /*refuse*/) {
  if (pieces_.empty()) {
    route_ = ways_.has_bulk_route && bulk_pause_ == 0 ? Route::Bulk : Route::Exact;
    is_streaming_ = ways_.streams && !expects_refusals_;
    if (is_streaming_) start_attempt(route_);
  }
  if (is_streaming_) send(rows);
  pieces_.emplace(rows_, rows);
  rows_ += rows.size();
}

void BatchWriter::end_batch(const Refuse& refuse) {
  const AtScopeEnd forget_batch([this] {
    pieces_.clear();
    rows_ = 0;
  });
  expects_refusals_ = expects_refusals_ && try_foresight(refuse);
  if (expects_refusals_) return;

  Outcome outcome = is_streaming_ ? end_attempt() : attempt({0, rows_}, route_);
  const int least_pause = rows_ < least_bulk_rows ? 1 : 0;
  bulk_pause_ = std::max(bulk_pause_ - 1, least_pause);
  if (outcome.refusal && route_ == Route::Bulk) {
    bulk_pause_ = pause_after_refusal;
    outcome = attempt({0, rows_});
  }
  expects_refusals_ = outcome.refusal && try_foresight(refuse);
  if (!expects_refusals_) sift(std::move(outcome), refuse);
}

/// Gives whether it has dealt with the whole batch. If not, it has changed nothing.
bool BatchWriter::try_foresight(const Refuse& refuse) {
  if (rows_ < least_bulk_rows) return false;
  std::vector<Column> rows;
  for (const auto& [first, piece] : pieces_) rows.push_back(piece);
  do {
    const Suspects suspects = foresee(rows);
    if (suspects.empty()) return false;
    const bool is_done = try_without(suspects, refuse);
    if (is_done) return true;
  } while (has_learnt());
  return false;
}

bool BatchWriter::try_without(const Suspects& suspects, const Refuse& refuse) {
  begin_trial();
  start_attempt(Route::Exact);
  std::size_t next = 0;
  for (const auto& [row, suspect] : suspects) {
    send_range({next, row});
    next = row + 1;
  }
  send_range({next, rows_});
  const Outcome others = end_attempt();

  std::map<std::size_t, Error> refusals;
  for (auto each = suspects.begin(); !others.refusal && each != suspects.end(); ++each) {
    const auto& [row, suspect] = *each;
    Outcome alone = attempt({row, row + 1});
    // It may clash with a later row, and then that is the bad one.
    if (!alone.refusal || (alone.is_clash && !suspect.repeats_a_key)) break;
    refusals.emplace(row, std::move(*alone.refusal));
  }

  const bool is_as_foreseen = refusals.size() == suspects.size();
  end_trial(is_as_foreseen);
  if (!is_as_foreseen) return false;
  changes_ += others.changes;
  skipped_ += rows_ - suspects.size() - others.stored;
  for (const auto& [row, why] : refusals) refuse(row, why);
  return true;
}

void BatchWriter::send_range(Range rows) {
  for (std::size_t at = rows.begin; at < rows.end;) {
    const auto& [first, piece] = *std::prev(pieces_.upper_bound(at));
    const std::size_t end = std::min(rows.end, first + piece.size());
    send(piece.slice(at - first, end - at));
    at = end;
  }
}

BatchWriter::Outcome BatchWriter::attempt(Range rows, Route route) {
  start_attempt(route);
  send_range(rows);
  return end_attempt();
}

// `outcome` is that of `part`, at first the whole batch. A part that is refused is cut before the row that
// the database names, or else in half. Past a bad row, parts start at twice the gap before it and then
// double, so that the work stays in proportion to the batch however many are bad.
void BatchWriter::sift(Outcome outcome, const Refuse& refuse) {
  Range part{0, rows_};
  Range suspects;  // Some row among these is bad, unless they have been passed.
  std::size_t gap_start = 0;
  while (true) {
    std::size_t next = part.end;
    std::size_t size = 2 * part.size();
    if (!outcome.refusal) {
      changes_ += outcome.changes;
      skipped_ += part.size() - outcome.stored;
    } else if (part.size() == 1) {
      refuse(part.begin, *outcome.refusal);
      size = 2 * (part.end - gap_start);
      gap_start = part.end;
      suspects = {};
    } else {
      next = part.begin;
      suspects = suspects_in(part, outcome.suspect);
    }
    if (next == rows_) return;
    if (next < suspects.begin) {
      size = suspects.begin - next;
    } else if (next < suspects.end) {
      size = (suspects.end - next + 1) / 2;
    }
    part = {next, std::min(next + size, rows_)};
    outcome = attempt(part);
  }
}

}  // namespace weir::tables
