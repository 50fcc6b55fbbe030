// Whether a transform or a destination either takes each type, or refuses it before the first row.
#include <fmt/core.h>

#include <weir/options.hpp>
#include "answer.hpp"
#include "checks.hpp"
#include "fitting.hpp"
#include "made_up_rows.hpp"
#include "text/pieces.hpp"

namespace weir::verifying {
namespace {

constexpr std::size_t max_retyped_columns = 3;

std::vector<Type> every_type() {
  std::vector<Type> types;
  for (const char* text : {"bool", "int", "float", "decimal(18,2)", "decimal(38,10)", "text", "binary",
                           "date", "timestamp", "timestamptz", "json", "list<int>", "list<list<text>>",
                           "struct<id: int, label: text>", "list<struct<day: date, tags: list<text>>>"})
    types.push_back(Type::parse(text));
  return types;
}

/// With made-up values of that type in one column, which is a new one if it lies past the last.
Trial with_column_of(Trial trial, std::size_t index, const Type& type) {
  auto& [schema, rows] = trial.input;
  if (index == schema.size()) {
    schema.push_back({"one_more", type});
    rows.columns.emplace_back();
  }
  schema[index].type = type;
  const Chunk values = made_up_rows({schema[index]}, {}).rows;
  rows.columns[index] = picked(values, rows.rows, [&](std::size_t row) { return row % values.rows; })[0];
  return trial;
}

/// Some value may rightly make a run fail. It is the type's doing if each row does so by itself.
bool fails_on_each_row(Trial trial) {
  constexpr std::size_t tries = 4;
  const Chunk all = trial.input.rows;
  for (std::size_t row = 0; row < std::min(tries, all.rows); ++row) {
    trial.input.rows = all.slice(row, 1);
    if (!run(trial).failure) return false;
  }
  return true;
}

Outcome try_type(const Trial& trial, std::size_t index) {
  const Field& field = trial.input.schema[index];
  set_situation(fmt::format("its column {} was {}", quote(field.name), field.type.to_string()));
  Outcome outcome = run(trial);
  if (outcome.failure && outcome.was_opened && fails_on_each_row(trial)) {
    breach(fmt::format("it accepts a column of {}, and then fails on it: {}; take it, or refuse it in `bind`",
                       field.type.to_string(), outcome.failure->message));
  }
  return outcome;
}

/// The columns that its options name, which are those that it is likeliest to look into.
std::vector<std::size_t> named_columns(const Trial& trial) {
  const std::string options = trial.options.to_json();
  std::vector<std::size_t> named;
  for (std::size_t i = 0; i < trial.input.schema.size() && named.size() < max_retyped_columns; ++i) {
    if (options.find(quote(trial.input.schema[i].name)) != std::string::npos) named.push_back(i);
  }
  return named;
}

}  // namespace

void check_types(const Case& subject) {
  const Fit found = fit(subject);
  const std::size_t added = found.trial.input.schema.size();
  const std::vector<std::size_t> named = named_columns(found.trial);
  TextList refused;
  TextList rejected;
  for (const Type& type : every_type()) {
    const Outcome outcome = try_type(with_column_of(found.trial, added, type), added);
    if (outcome.failure) refused.push_back(type.to_string());
    if (!outcome.failure && outcome.rows == 0 && !outcome.bad_rows.empty())
      rejected.push_back(type.to_string());
    for (const std::size_t index : named) try_type(with_column_of(found.trial, index, type), index);
  }
  if (!rejected.empty()) {
    conclude(Verdict::Warning,
             fmt::format("it rejects every row that has a column of {}; refuse that in `bind`",
                         joined(rejected, " or ")));
  }
  if (refused.size() == every_type().size()) conclude(Verdict::Passed, "it refuses any further column");
  if (!refused.empty()) conclude(Verdict::Passed, "it refuses " + joined(refused, ", "));
}

}  // namespace weir::verifying
