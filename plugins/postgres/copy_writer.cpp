#include "postgres/copy_writer.hpp"

#include <fmt/core.h>

#include <charconv>

namespace weir::pg {
namespace {

struct CopyPlace {
  std::optional<std::size_t> row;
  std::string column;  // Set where the server was parsing a value.
};

/// The protocol has no field for these, so they are read from `COPY t, line 3, column c: "value"` in the
/// error's context. A server in another language gives neither.
CopyPlace place_of(const ServerError& error, const CopyRoute& route) {
  constexpr std::string_view column_lead = ", column ";
  const std::string lead = "COPY " + route.relation + ", line ";
  const std::size_t at = error.context.find(lead);
  if (at == std::string::npos) return {};
  std::string_view rest = std::string_view(error.context).substr(at + lead.size());
  std::size_t line = 0;
  const char* line_end = std::from_chars(rest.data(), rest.data() + rest.size(), line).ptr;
  rest.remove_prefix(line_end - rest.data());
  CopyPlace place;
  if (line > 0) place.row = line - 1;
  if (rest.starts_with(column_lead)) {
    place.column = rest.substr(0, rest.find(": \"")).substr(column_lead.size());
  }
  return place;
}

bool is_about_a_row(const ServerError& error, const CopyPlace& place) {
  if (error.state == sqlstate::sequence_is_spent) return false;
  const std::string_view kind = std::string_view(error.state).substr(0, 2);
  // Cardinality, data, integrity, a view's check option, a limit such as an index entry's size, and RAISE.
  for (const auto* known : {"21", "22", "23", "44", "54", "P0"}) {
    if (kind == known) return true;
  }
  // Some types' input functions report a syntax error, or no code of their own.
  return !place.column.empty() && (kind == "42" || kind == "0A" || error.state == "XX000");
}

}  // namespace

// A statement_timeout would count the time that a COPY waits for its rows.
CopyWriter::CopyWriter(Client client, CopyRoutes routes, CopyFormat format, ParserSettings settings,
                       Sequences sequences, std::optional<Screen> screen)
    : BatchWriter(
          {.has_bulk_route = routes.bulk.has_value(), .streams = client.session().statement_timeout.empty()}),
      client_(client),
      routes_(std::move(routes)),
      format_(format),
      settings_(std::move(settings)),
      sequences_(std::move(sequences)),
      screen_(std::move(screen)) {
  set_up();  // A missing privilege shows before any row is read.
}

void CopyWriter::set_up() {
  if (is_set_up_ || routes_.set_up.empty()) return;
  client_.run(routes_.set_up);
  is_set_up_ = true;
}

void CopyWriter::prepare() {
  sequences_.move_past_ids();
  if (is_set_up_) client_.run(routes_.clean_up);
  is_set_up_ = false;
}

void CopyWriter::start_attempt(Route route) {
  set_up();
  sequences_.start_attempt();
  taken_ = route == Route::Bulk ? &*routes_.bulk : &routes_.exact;
  client_.start_copy(fmt::format("savepoint weir_batch; {} {} copy {} from stdin (format {}); {} {}",
                                 taken_->first, settings_.set, taken_->into,
                                 format_ == CopyFormat::Binary ? "binary" : "text", settings_.restore,
                                 taken_->apply ? "" : "release weir_batch"));
  client_.put_copy(copy_header(format_));
}

void CopyWriter::send(const Column& rows) {
  client_.put_copy(rows.all_bytes());
  sequences_.see(rows);
}

CopyWriter::Outcome CopyWriter::end_attempt() try {
  client_.put_copy(copy_trailer(format_));
  const std::size_t stored = client_.end_copy();
  const std::optional<Changes> changes = taken_->apply ? taken_->apply(stored) : Changes{.inserted = stored};
  if (!changes) {
    undo_attempt();
    return {.refusal = bad_row("a key comes twice")};
  }
  if (taken_->apply) client_.run("release weir_batch");
  sequences_.accept_attempt();
  return {.stored = stored, .changes = *changes};
} catch (const ServerError& error) {
  const CopyPlace place = place_of(error, *taken_);
  if (!is_about_a_row(error, place)) throw;
  undo_attempt();
  if (error.state == sqlstate::out_of_range) sequences_.check_none_outgrown();
  if (screen_) screen_->learn(error);
  const std::string& column = place.column.empty() ? error.column : place.column;
  return {.refusal = bad_row(error.message).with_hint(error.hint).in_column(column),
          .suspect = place.row,
          .is_clash = error.state == sqlstate::key_exists || error.state == sqlstate::is_excluded};
}

}  // namespace weir::pg
