// Checks of the optional tables by which rows are read or worked on in another way: gather.h, bounds.h and
// tables.h.
#include <fmt/core.h>

#include <cmath>
#include <set>

#include <weir/options.hpp>
#include "answer.hpp"
#include "checks.hpp"
#include "chunks/null_chunk.hpp"
#include "comparing.hpp"
#include "fitting.hpp"
#include "folder.hpp"
#include "loading/plugin_info.hpp"
#include "made_up_rows.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

template <class T>
bool is_below_as(const Column& a, std::size_t i, const Column& b, std::size_t j) {
  return a.get<T>(i) < b.get<T>(j);
}

bool is_below(const Column& a, std::size_t i, const Column& b, std::size_t j) {
  switch (a.kind()) {
    case Kind::Float:
      return is_below_as<Float>(a, i, b, j) || (!std::isnan(a.get<Float>(i)) && std::isnan(b.get<Float>(j)));
    case Kind::Decimal:
      return is_below_as<Decimal>(a, i, b, j);
    case Kind::Date:
      return is_below_as<Date>(a, i, b, j);
    case Kind::Text:
      return is_below_as<Text>(a, i, b, j);
    case Kind::Int:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return is_below_as<Int>(a, i, b, j);
    default:
      breach(fmt::format("its bounds limit a column of {}", a.type().to_string()));
  }
}

bool is_outside(const Chunk& rows, std::size_t row, const Chunk& bounds) {
  for (std::size_t i = 0; i < bounds.columns.size(); ++i) {
    const Column& limits = bounds[i];
    if (!limits.is_null(0) && (rows[i].is_null(row) || is_below(rows[i], row, limits, 0))) return true;
    if (!limits.is_null(1) && (rows[i].is_null(row) || is_below(limits, 1, rows[i], row))) return true;
  }
  return false;
}

void check_transform_bounds(Trial trial) {
  const Outcome bound = run(trial, {.only_binds = true, .asks_bounds = true});
  if (!bound.bounds) skip("it gives none with these options; -o may give it others");
  const auto require_dropped = [&](Chunk rows, std::string_view which) {
    trial.input.rows = std::move(rows);
    const Outcome outcome = run(trial);
    if (outcome.rows > 0 || !outcome.bad_rows.empty() || outcome.failure)
      breach(
          fmt::format("it doesn't simply drop a row that is {}, so a source would lose that unseen", which));
  };
  std::vector<std::size_t> inside;
  for (std::size_t row = 0; row < trial.input.rows.rows; ++row) {
    if (!is_outside(trial.input.rows, row, *bound.bounds)) inside.push_back(row);
  }
  require_dropped(without(trial.input.rows, inside), "outside its bounds");
  require_dropped(null_chunk(trial.input.schema, 1), "all null");
}

/// Each row in turn is the only one that is wanted, as far as the first column that can have limits tells.
void check_source_bounds(const Fit& found) {
  const auto& [schema, rows] = found.outcome.output;
  const auto field = std::ranges::find(schema, Type(Kind::Int), &Field::type);
  if (field == schema.end()) skip("it has no int column to limit; give it a --sample with one");
  const auto column = static_cast<std::size_t>(field - schema.begin());
  const std::vector<std::string>& all = found.outcome.results.at("its output");
  const std::string nulls = row_text(schema, null_chunk(schema, 1), 0);
  for (const std::size_t wanted : {std::size_t{0}, rows.rows / 2, rows.rows - 1}) {
    Chunk bounds = null_chunk(schema, 2);
    bounds.columns[column] = picked(rows, 2, [&](std::size_t /*i*/) { return wanted; })[column];
    std::vector<std::string> given = run(found.trial, {.narrows_to = bounds}).results["its output"];
    if (given.size() != all.size()) breach("with bounds it gives another count of rows");
    for (std::size_t row = 0; row < rows.rows; ++row) {
      if (given[row] == all[row] || (given[row] == nulls && is_outside(rows, row, bounds))) continue;
      breach(
          fmt::format("with bounds, its row {} is `{}`, and should be `{}`", row + 1, given[row], all[row]));
    }
  }
}

/// Chooses every table, and keeps what the option must say for each.
struct EveryTable : Growable<weir_table_choice> {
  explicit EveryTable(const Conditions& conditions) : Growable(conditions) {
    choose = [](const weir_table_choice* self, weir_table* tables, std::size_t count, weir_error* /*error*/) {
      static_cast<const EveryTable*>(self)->take({tables, count});
      return weir_status{WEIR_OK};
    };
    omit = [](const weir_table_choice* /*self*/, const char* /*name*/, const char* /*option*/,
              std::uint32_t /*rereads*/, weir_error* /*error*/) { return weir_status{WEIR_OK}; };
  }

  void take(std::span<weir_table> tables) const {
    if (std::exchange(has_chosen, true)) breach("it called `choose` twice");
    std::set<std::string> names;
    for (weir_table& table : tables) {
      if (!table.name || !table.schema || !table.option) breach("a table lacks its name, schema or option");
      if (!names.insert(table.name).second) breach("it lists two tables as " + quote(table.name));
      table.is_chosen = table.is_view != 0 ? 0 : 1;
      if (table.is_chosen != 0) options.emplace_back(table.option);
    }
  }

  mutable TextList options;
  mutable bool has_chosen = false;
};

TextList listed_tables(Trial trial) {
  const Conditions conditions;
  trial.options.set("tables", Setting::list({"*"}));
  reset_folder(trial.files);
  Subject subject(trial, conditions);
  subject.create();
  std::vector<const char*> paths(subject.inputs.size() + 1);
  std::ranges::transform(subject.inputs, paths.begin(), &weir_input::path);
  EveryTable choice(conditions);
  choice.paths = paths.data();
  subject.call("list", subject.extension<weir_source_tables>()->list, &choice);
  if (!choice.has_chosen) breach("it never called `choose`");
  subject.close();
  return choice.options;
}

}  // namespace

void check_gather(const Case& subject) {
  require_table<weir_transform_gather>(subject);
  const Trial trial = fit(subject).trial;
  for (const std::uint32_t rows : {1, 7}) {
    require_same(subject, trial, {.chunk_rows = rows, .gathers = true},
                 "when another instance reduces each chunk twice, and one of the two results is merged");
  }
}

void check_bounds(const Case& subject) {
  if (subject.is(Role::Source)) {
    require_table<weir_source_bounds>(subject);
    check_source_bounds(fit(subject));
  } else {
    require_table<weir_transform_bounds>(subject);
    check_transform_bounds(fit(subject).trial);
  }
}

void check_tables(const Case& subject) {
  constexpr std::size_t most_read = 5;
  if (!detail::extension_of<weir_source_tables>(*subject.component.raw))
    breach("it says that it lists tables, but has no weir_source_tables");
  Trial trial = fit(subject).trial;
  const OptionInfo* own = core::table_option_of(subject.info());
  const std::string option = own ? own->name : "table";
  std::erase_if(trial.options.items, [&](const Setting& entry) {
    return entry.key == option || subject.info().option(entry.key)->is(WEIR_OPTION_CODE);
  });
  TextList tables = listed_tables(trial);
  if (tables.empty()) breach("it lists no table, although it has read one");
  tables.resize(std::min(tables.size(), most_read));
  for (const std::string& table : tables) {
    trial.options.set(option, table);
    const Outcome outcome = run(trial);
    if (outcome.failure)
      breach(fmt::format("it lists the table {}, and can't read it: {}", quote(table),
                         outcome.failure->message));
  }
}

}  // namespace weir::verifying
