#include "postgres/loader.hpp"

#include <fmt/format.h>

#include <charconv>

namespace weir::pg {
namespace {

constexpr std::size_t least_bulk_rows = 200;
constexpr int pause_after_refusal = 8;

/// What follows "COPY table, line " in the error's context. A server in another language gives nothing.
std::string_view copy_place(const ServerError& error, const Route& route) {
  const std::string lead = "COPY " + route.relation + ", line ";
  const std::size_t at = error.context.find(lead);
  return at == std::string::npos ? "" : std::string_view(error.context).substr(at + lead.size());
}

bool is_about_a_row(const ServerError& error, bool names_a_column) {
  const std::string_view kind = std::string_view(error.state).substr(0, 2);
  // Cardinality, data, integrity, a view's check option, a limit such as an index entry's size, and RAISE.
  for (const auto* known : {"21", "22", "23", "44", "54", "P0"}) {
    if (kind == known) return true;
  }
  // Some types' input functions report a syntax error, or no code of their own.
  return names_a_column && (kind == "42" || kind == "0A" || error.state == "XX000");
}

}  // namespace

void Loader::start(const Route& route) const {
  client_.start_copy(
      fmt::format("savepoint weir_batch; copy {} from stdin (format {}); {} release weir_batch", route.into,
                  format_ == CopyFormat::Binary ? "binary" : "text", route.then));
  client_.put_copy(copy_header(format_));
}

std::optional<Loader::Refusal> Loader::finish(const Route& route) {
  try {
    client_.put_copy(copy_trailer(format_));
    stored_ += client_.end_copy();
    return std::nullopt;
  } catch (const ServerError& error) {
    constexpr std::string_view column_lead = ", column ";
    std::string_view place = copy_place(error, route);
    std::size_t line = 0;
    place.remove_prefix(std::from_chars(place.data(), place.data() + place.size(), line).ptr - place.data());
    const bool names_a_column = place.starts_with(column_lead);
    if (!is_about_a_row(error, names_a_column)) throw;
    client_.run("rollback to weir_batch; release weir_batch");

    Refusal refusal{bad_row(error.message).with_hint(error.hint).in_column(error.column)};
    if (line > 0) refusal.row = line - 1;
    if (names_a_column) refusal.error.column = place.substr(0, place.find(": \"")).substr(column_lead.size());
    return refusal;
  }
}

std::optional<Loader::Refusal> Loader::send(Range rows) {
  start(routes_.exact);
  auto piece =
      static_cast<std::size_t>(std::ranges::upper_bound(piece_ends_, rows.begin) - piece_ends_.begin());
  for (std::size_t at = rows.begin; at < rows.end; at = piece_ends_[piece++]) {
    const std::size_t first = piece_ends_[piece] - pieces_[piece].size();
    client_.put_copy(
        pieces_[piece].slice(at - first, std::min(rows.end, piece_ends_[piece]) - at).all_bytes());
  }
  return finish(routes_.exact);
}

void Loader::write(const Column& rows) {
  if (pieces_.empty()) {
    route_ = routes_.bulk && bulk_pause_ == 0 ? &*routes_.bulk : &routes_.exact;
    start(*route_);
  }
  client_.put_copy(rows.all_bytes());
  piece_ends_.push_back(rows.size() + (pieces_.empty() ? 0 : piece_ends_.back()));
  pieces_.push_back(rows);
}

void Loader::end_batch(BadRows& bad) {
  const std::size_t rows = piece_ends_.back();
  auto refusal = finish(*route_);
  bulk_pause_ = std::max(bulk_pause_ - 1, rows < least_bulk_rows ? 1 : 0);
  if (refusal && route_ != &routes_.exact) {
    bulk_pause_ = pause_after_refusal;
    refusal = send({0, rows});
  }
  sift(std::move(refusal), bad);
  pieces_.clear();
  piece_ends_.clear();
}

// `refusal` is the outcome of sending `part`, at first the whole batch. A part that fails is cut before the
// row that the server names, or else in half. Past a bad row, parts start at the size of the gap before it
// and then double, so that the work stays in proportion to the batch however many are bad.
void Loader::sift(std::optional<Refusal> refusal, BadRows& bad) {
  const std::size_t rows = piece_ends_.back();
  Range part{0, rows};
  Range suspects;  // Some row among these is bad, unless they have been passed.
  std::size_t clean_from = 0;
  while (true) {
    std::size_t at = part.end;
    std::size_t size = 2 * part.size();
    if (!refusal) {
      written_ += part.size();
    } else if (part.size() == 1) {
      bad.reject(part.begin, refusal->error);
      size = 2 * (at - std::exchange(clean_from, at));
      suspects = {};
    } else {
      at = part.begin;
      const bool is_named = refusal->row && *refusal->row < part.size();
      suspects = is_named ? Range{at + *refusal->row, at + *refusal->row + 1} : part;
    }
    if (at == rows) return;
    if (at < suspects.end) size = at < suspects.begin ? suspects.begin - at : (suspects.end - at + 1) / 2;
    part = {at, std::min(at + size, rows)};
    refusal = send(part);
  }
}

}  // namespace weir::pg
