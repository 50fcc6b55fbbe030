#include "tables/layout.hpp"

#include <fmt/core.h>

#include <chrono>
#include <weir/builder.hpp>

#include "tables/columns.hpp"

namespace weir::tables {
namespace {

/// In microseconds. All of a run's destinations get the same, whatever their plugins.
std::int64_t time_of_run(Services services) {
  return services.share<std::int64_t>("weir.tables.run_time/1", "", [] {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::make_unique<std::int64_t>(std::chrono::floor<std::chrono::microseconds>(now).count());
  });
}

std::optional<std::size_t> column_named_by(const char* option, const std::optional<std::string>& name,
                                           const Schema& columns) {
  if (!name || columns.empty()) return std::nullopt;
  return for_option(option, [&] { return field_index(columns, *name); });
}

void check_marks_deletes(const TableOptions& options, const Schema& input, std::size_t column) {
  const auto& [name, type] = input[column];
  if (type.kind() != Kind::Bool && !type.is_untyped()) {
    throw mistake(
        fmt::format("the column {} is {}, and \"delete_when\" needs a bool", quote(name), type.to_string()))
        .in_option("delete_when")
        .with_hint("a \"derive\" step above this one can work one out");
  }
  const auto key = key_columns(options, input);
  const bool is_in_key = std::ranges::find(key, column) != key.end();
  if (is_in_key || column_named_by("newer", options.newer, input) == column) {
    throw mistake("the column " + quote(name) + " is not stored, so it can't be in \"key\" or \"newer\"")
        .in_option("delete_when");
  }
}

void check_has_order(const Field& column) {
  if (!column.type.is_nested() && column.type.kind() != Kind::Json) return;
  throw mistake(fmt::format("the column {} is {}, whose values have no order", quote(column.name),
                            column.type.to_string()))
      .in_option("newer");
}

Action action_of(Mode mode) {
  if (mode == Mode::Upsert || mode == Mode::Sync || mode == Mode::Changes) return Action::Upsert;
  if (mode == Mode::InsertNew) return Action::InsertNew;
  return mode == Mode::History ? Action::AddVersion : Action::Insert;
}

}  // namespace

Layout::Layout(const TableOptions& options, const Schema& input, const Schema& renamed, Services services) {
  auto mark = column_named_by("delete_when", options.delete_when, input);
  if (mark) check_marks_deletes(options, input, *mark);
  if (options.mode == Mode::Changes && !input.empty()) change_columns_ = ChangeColumns::in(input);
  if (change_columns_ && !options.key.empty()) mark = change_columns_->op;
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (i == mark || (change_columns_ && is_change_column(input[i].name))) continue;
    inputs_.push_back(i);
    stream_.push_back(input[i]);
    stored_.push_back(renamed[i]);
  }
  key_ = key_columns(options, stream_);
  newer_ = column_named_by("newer", options.newer, stream_);
  if (newer_) check_has_order(stream_[*newer_]);

  if (options.mode == Mode::History && !input.empty()) add_times(services);
  if (mark) {
    inputs_.push_back(*mark);
    stream_.push_back({input[*mark].name, Kind::Bool});
  }
}

void Layout::add_times(Services services) {
  for (const char* name : {valid_from, valid_to}) {
    if (const auto own = find_field(stream_, name)) {
      throw mistake("\"history\" writes the column " + quote(stream_[*own].name) +
                    " itself, and the input has one")
          .in_option("mode")
          .with_hint("a \"rename\" or \"drop\" step above this one takes it out of the way");
    }
    stream_.push_back({name, Kind::TimestampTz});
    stored_.push_back(stream_.back());
  }
  run_time_ = time_of_run(services);
}

bool Layout::is_named_by_option(std::size_t index) const {
  return index == newer_ || std::ranges::find(key_, index) != key_.end();
}

void Layout::replace_columns(const std::map<std::size_t, TextList>& replacements) {
  const Layout old = *this;
  stream_.clear();
  stored_.clear();
  inputs_.clear();
  key_.clear();
  newer_.reset();
  std::map<std::size_t, std::size_t> kept;  // The new place of each column that stays.
  for (std::size_t i = 0; i < old.stream_.size(); ++i) {
    const auto add = [&](const std::string& name, const std::string& stored_name) {
      stream_.push_back({name, old.stream_[i].type});
      if (i < old.stored_.size()) stored_.push_back({stored_name, old.stored_[i].type});
      if (i < old.inputs_.size()) inputs_.push_back(old.inputs_[i]);
    };
    if (replacements.contains(i)) {
      for (const auto& name : replacements.at(i)) add(name, name);
      continue;
    }
    kept[i] = stream_.size();
    add(old.stream_[i].name, i < old.stored_.size() ? old.stored_[i].name : "");
  }
  for (const std::size_t column : old.key_) {
    if (kept.contains(column)) key_.push_back(kept.at(column));
  }
  if (old.newer_ && kept.contains(*old.newer_)) newer_ = kept.at(*old.newer_);
}

Chunk Layout::arrange(const Chunk& input) const {
  Chunk rows{input.rows, {}};
  for (const std::size_t column : inputs_) rows.columns.push_back(input[column]);
  const bool has_mark = stream_.size() > stored_.size();
  if (has_mark && change_columns_) rows.columns.back() = is_op(rows.columns.back(), Op::Delete);
  if (has_mark && rows.columns.back().kind() != Kind::Bool)
    rows.columns.back() = Column::nulls(Kind::Bool, input.rows);
  if (!run_time_) return rows;
  Builder times(Kind::TimestampTz);
  for (std::size_t row = 0; row < input.rows; ++row) times.append<TimestampTz>(*run_time_);
  rows.columns.resize(stream_.size(), times.finish());
  return rows;
}

Mapping Layout::map_to(const Table& table, const TableOptions& options) const {
  Mapping mapping{stored_};
  mapping.keeps_rows = options.mode != Mode::Replace;
  mapping.time_zone = options.time_zone;
  TextList names;
  for (const auto& column : table.columns) names.push_back(column.name);
  for (const auto& place : match_columns(options, stored_, names)) {
    mapping.places.push_back(place.value());
    mapping.columns.push_back(names[*place]);
  }
  if (key_.empty()) return mapping;
  mapping.action = action_of(options.mode);
  if (mapping.action == Action::Insert) return mapping;

  mapping.updated = mapping.columns;
  if (run_time_) mapping.updated.resize(inputs_.size());
  for (const std::size_t column : key_) {
    mapping.key.push_back(mapping.columns[column]);
    std::erase(mapping.updated, mapping.columns[column]);
  }
  if (newer_) mapping.newer = mapping.columns[*newer_];
  mapping.keeps_on_null = options.keeps_on_null;
  mapping.marks_deletes = stream_.size() > stored_.size();
  if (mapping.marks_deletes) mapping.stream.push_back(stream_.back());
  return mapping;
}

Mapping Layout::map_key_to(const Table& table, const TableOptions& options) const {
  const Mapping whole = map_to(table, options);
  Mapping mapping{.time_zone = whole.time_zone};
  for (const std::size_t column : key_) {
    mapping.stream.push_back(whole.stream[column]);
    mapping.places.push_back(whole.places[column]);
    mapping.columns.push_back(whole.columns[column]);
  }
  return mapping;
}

}  // namespace weir::tables
