#include "tables/keyed_changes.hpp"

#include <fmt/core.h>

#include "spill/row_bytes.hpp"
#include "tables/clauses.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::tables {
namespace {

/// Each has a statement or a temporary table, and ten large columns can be unchanged in a thousand ways.
constexpr std::size_t most_routes = 32;

Mapping mapping_of_columns(const Mapping& whole, std::span<const std::size_t> columns) {
  Mapping part = whole;
  part.stream.clear();
  part.places.clear();
  part.columns.clear();
  for (const std::size_t column : columns) {
    part.stream.push_back(whole.stream[column]);
    if (column == whole.places.size()) continue;  // The mark of a delete.
    part.places.push_back(whole.places[column]);
    part.columns.push_back(whole.columns[column]);
  }
  std::erase_if(part.updated, [&](const std::string& name) {
    return std::ranges::find(part.columns, name) == part.columns.end();
  });
  return part;
}

/// For values that are known to fit.
Column packed_by(const Encoder& encoder, Chunk rows) {
  std::vector<Misfit> misfits;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) rows.columns[i] = encoder.fit(rows[i], i, misfits);
  RowFaults faults;
  Column packed = encoder.pack(rows, faults);
  if (!misfits.empty() || !faults.empty()) throw bug("a value that fitted its column no longer does");
  return packed;
}

}  // namespace

KeyedChanges::Route& KeyedChanges::route_for(std::string_view unchanged) {
  if (const auto known = routes_.find(unchanged); known != routes_.end()) return known->second;
  if (routes_.size() == most_routes) {
    flush();
    close();
  }
  Route route;
  for (std::size_t i = 0; i < unchanged.size(); ++i) {
    if (unchanged[i] == 0) route.columns.push_back(i);
  }
  const Mapping mapping =
      unchanged.empty() ? target_.mapping : mapping_of_columns(target_.mapping, route.columns);
  if (!unchanged.empty()) route.encoder = target_.table.encoder(mapping);
  route.writer = target_.table.writer(mapping);
  return routes_.emplace(unchanged, std::move(route)).first->second;
}

void KeyedChanges::add(std::size_t row, const Change& change) {
  const bool is_whole = change.unchanged.empty();
  if (!change.old_key.empty() && is_whole)
    add_step(change.old_key, {row, &route_for(""), change.packed_removal});
  if (!change.old_key.empty() && !is_whole) move_row(change.old_key, change.key);
  add_step(change.key, {row, &route_for(change.unchanged), is_whole ? change.packed : change.values});
}

void KeyedChanges::add_step(std::string_view key, Step step) {
  const std::uint32_t number = keys_.number_of(key);
  latest_.resize(keys_.size());
  Latest& latest = latest_[number];
  const bool is_whole = !step.route->encoder;
  if (!is_whole && latest.part && steps_[*latest.part].route != step.route) {
    // Each of the two sets columns that the other doesn't.
    flush();
    add_step(key, step);
    return;
  }
  if (latest.part) steps_[*latest.part].is_outdated = true;
  if (is_whole && latest.whole) steps_[*latest.whole].is_outdated = true;
  if (is_whole) {
    latest = {.whole = steps_.size()};
  } else {
    latest.part = steps_.size();
  }
  steps_.push_back(step);
}

// The unchanged values are nowhere but in the stored row, so that must get the new key.
void KeyedChanges::move_row(std::string_view from, std::string_view to) {
  flush();
  const Table& table = target_.table;
  const Mapping& key = target_.key_mapping;
  const auto encoder = table.encoder(key);
  const auto stage = [&](std::string_view values, const char* name) {
    KeyTable staged = table.key_table(key, name);
    const Writer::Refuse refuse = [](std::size_t /*row*/, const Error& why) { throw Error(why); };
    staged.writer->write(packed_by(*encoder, target_.packer.key_values(values)), refuse);
    staged.writer->end_batch(refuse);
    staged.writer.reset();
    return staged;
  };
  const KeyTable old_key = stage(from, "_weir_old_key");
  const KeyTable new_key = stage(to, "_weir_new_key");

  const Grammar grammar = table.grammar();
  TextList assignments;
  for (const std::string& column : key.columns) {
    assignments.push_back(fmt::format(fmt::runtime(grammar.assignment), fmt::arg("column", sql_name(column)),
                                      fmt::arg("value", "n." + sql_name(column))));
  }
  target_.database.change(
      fmt::format(fmt::runtime(grammar.update_from), fmt::arg("aliased", table.looked_up_by(key.columns)),
                  fmt::arg("set", joined(assignments, ", ")),
                  fmt::arg("rows", fmt::format("{} AS s CROSS JOIN {} AS n", old_key.sql, new_key.sql)),
                  fmt::arg("where", Clauses(table, target_.mapping, "s").same_key())));
  target_.database.run(old_key.drop, {});
  target_.database.run(new_key.drop, {});
}

Column KeyedChanges::pack_parts(std::span<const Step> steps) const {
  const Route& route = *steps.front().route;
  if (!route.encoder) {
    Builder packed(Kind::Binary);
    for (const Step& step : steps) packed.append<Binary>(step.bytes);
    return packed.finish();
  }
  const spill::RowLayout layout(target_.mapping.stream);
  spill::RowGatherer gatherer(layout);
  for (Step step : steps) gatherer.take(step.bytes);
  const Chunk whole = gatherer.finish();
  Chunk part{whole.rows, {}};
  for (const std::size_t column : route.columns) part.columns.push_back(whole[column]);
  return packed_by(*route.encoder, std::move(part));
}

void KeyedChanges::write_in_order(std::span<const Step> steps) {
  while (!steps.empty()) {
    std::vector<std::size_t> rows;
    while (rows.size() < steps.size() && steps[rows.size()].route == steps.front().route)
      rows.push_back(steps[rows.size()].row);
    write_changes(*steps.front().route->writer, pack_parts(steps.first(rows.size())), rows, target_);
    steps = steps.subspan(rows.size());
  }
}

// If the table refuses a row, an outdated step may be needed after all: to stand in its place, or to free a
// unique value. Then nothing of this is left.
bool KeyedChanges::try_merged() {
  std::vector<Step> merged = steps_;
  std::erase_if(merged, [](const Step& step) { return step.is_outdated; });
  const auto place = [](const Step& step) { return std::pair(step.route->encoder != nullptr, step.route); };
  const bool is_in_order = std::ranges::is_sorted(merged, {}, place);
  if (is_in_order && merged.size() == steps_.size()) return false;
  std::ranges::stable_sort(merged, {}, place);

  const Changes changes = target_.changes;
  auto refusals = std::exchange(target_.refusals, {});
  target_.database.set_savepoint();
  write_in_order(merged);
  const bool is_done = target_.refusals.empty();
  target_.database.end_savepoint(/*takes_back=*/!is_done);
  target_.refusals = std::move(refusals);
  if (!is_done) target_.changes = changes;
  return is_done;
}

void KeyedChanges::flush() {
  const bool is_done = merges_ && try_merged();
  if (!is_done) write_in_order(steps_);
  steps_.clear();
  keys_ = {};
  latest_.clear();
}

void KeyedChanges::close() {
  for (const auto& [unchanged, route] : routes_) {
    route.writer->finish();
    route.writer->prepare();
  }
  routes_.clear();
}

}  // namespace weir::tables
