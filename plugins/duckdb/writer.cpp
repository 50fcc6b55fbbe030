#include "duckdb/writer.hpp"

#include <fmt/core.h>

#include "duckdb/database.hpp"
#include "duckdb/encoder.hpp"
#include "tables/clauses.hpp"
#include "tables/names.hpp"
#include "tables/staged_rows.hpp"

namespace weir::duck {

RowWriter::RowWriter(DuckTable table, const tables::Mapping& mapping)
    : BatchWriter({.streams = false}), table_(std::move(table)), mapping_(mapping), rules_(table_, mapping) {
  for (const CatalogColumn& target : targets_of(table_.info(), mapping))
    schema_.push_back({target.name, target.type.natural});
}

RowWriter::Outcome RowWriter::end_attempt() {
  const auto offer = std::make_shared<const Offer>(std::move(rows_));
  const std::size_t count = offer->rows().rows.size();
  if (count == 0) return {};
  if (auto trouble = rules_.first_trouble(*offer)) return {.refusal = trouble->why, .suspect = trouble->row};
  if (mapping_.key.empty()) return {.stored = count, .changes = insert(*offer)};

  const std::vector<Repeat> repeats = count > 1 ? find_repeats(*offer) : std::vector<Repeat>();
  if (repeats.empty()) return {.stored = count, .changes = apply(offer)};
  if (!rules_.has_constraints()) return {.stored = count, .changes = apply_in_turns(*offer, repeats)};
  // Whether a row breaks a rule depends on what the earlier one leaves, so the attempt is cut between them.
  return {.refusal = bug("the rows must be written apart"), .suspect = repeats.front().row};
}

Changes RowWriter::insert(const Offer& offer) const {
  if (UndoLog* log = table_.database().undo_log()) log->before_inserting(table_);
  const std::string columns = tables::sql_names(mapping_.columns);
  const std::string sql =
      fmt::format("INSERT INTO {0} ({1}) SELECT {1} FROM {2}", table_.sql, columns, rules_.staged(offer));
  return {.inserted = table_.connection().change(sql)};
}

std::vector<RowWriter::Repeat> RowWriter::find_repeats(const Offer& offer) const {
  const std::string query = fmt::format(
      "SELECT {0}, row_number() OVER same - 1 AS _weir_turn, lead({0}) OVER same IS NULL FROM {1} AS s "
      "WINDOW same AS (PARTITION BY {2} ORDER BY {0}) QUALIFY _weir_turn > 0 ORDER BY 1",
      row_number, rules_.staged(offer), tables::Clauses(table_, mapping_, "s").key());
  std::vector<Repeat> repeats;
  for (const TextList& row : table_.connection().rows(query))
    repeats.push_back({std::stoull(row[0]), std::stoull(row[1]), row[2] == "true"});
  return repeats;
}

Changes RowWriter::apply(const SharedOffer& offer) const {
  const std::string staged = rules_.staged(*offer);
  if (UndoLog* log = table_.database().undo_log()) {
    const std::string same_key = tables::sql_names(mapping_.key, "t.{0} = s.{0}", " AND ");
    log->before_changing(table_, fmt::format("EXISTS (SELECT 1 FROM {} AS s WHERE {})", staged, same_key),
                         offer);
  }
  return tables::StagedRows(table_.database(), table_, mapping_, staged, row_number).apply_distinct();
}

// Each turn has a key at most once. Rows that leave no trace are only counted, or a key that comes very often
// would take as many turns.
Changes RowWriter::apply_in_turns(const Offer& offer, std::span<const Repeat> repeats) const {
  const OfferedRows& all = offer.rows();
  std::vector<std::optional<std::size_t>> turn_of(all.rows.size(), 0);
  Changes changes;
  for (const auto& [row, turn, is_last] : repeats) {
    turn_of[row] = turn;
    if (mapping_.action == tables::Action::InsertNew) turn_of[row].reset();
    if (!mapping_.is_plain_upsert()) continue;
    turn_of[row] = is_last ? std::optional<std::size_t>(1) : std::nullopt;
    if (!is_last) ++changes.updated;
  }

  std::map<std::size_t, std::vector<std::string_view>> turns;
  for (std::size_t row = 0; row < all.rows.size(); ++row) {
    if (const auto turn = turn_of[row]) turns[*turn].push_back(all.rows[row]);
  }
  for (auto& [turn, rows] : turns)
    changes += apply(std::make_shared<const Offer>(OfferedRows{all.schema, std::move(rows), all.owners}));
  return changes;
}

}  // namespace weir::duck
