#include "rows/conditions.hpp"

#include "chunks/needed.hpp"
#include "expressions/bounds.hpp"
#include "text/value_text.hpp"

namespace weir::rows {
namespace {

Expression condition(std::string text, const Setup& setup) {
  return Expression::condition(std::move(text), scope_of(setup.input_schema(), setup.services()));
}

/// The live rows for which the condition is true.
Mask matching(Expression& condition, const Chunk& chunk, const Mask& live, std::vector<Refusal>& bad) {
  return Mask::equal_to(true, condition.evaluate(chunk, live, bad), chunk.rows) & live;
}

}  // namespace

Description Filter::describe() {
  return Description("filter",
                     "Keeps the rows for which a condition is true.\nA row for which it is null is dropped.")
      .option<std::string>("where", "The condition, an SQL expression.")
      .code()
      .example(R"({"where": "status = 'paid' and quantity > 1"})")
      .stateless()
      .no_repeats();
}

void Filter::check(const Options& options, Services services) {
  for_option("where",
             [&] { expressions::check_syntax(options.get<std::string>("where"), services.params()); });
}

Filter::Filter(const Options& options, Setup& setup)
    : where_(for_option("where", [&] { return condition(options.get<std::string>("where"), setup); })),
      bounds_(expressions::bounds_of(where_, scope_of(setup.input_schema(), setup.services()))),
      wanted_(needs_of(setup.input_schema(), Use::Used)) {}

void Filter::needs(std::span<const Needs> outputs, Needs& input) {
  wanted_ = outputs.front();
  raise_to(input, wanted_);
  where_.raise(input, Use::Used);
}

Verdicts Filter::judge(const Chunk& chunk) {
  Verdicts verdicts{only_needed(chunk, wanted_)};
  verdicts.outputs.push_back(matching(where_, chunk, Mask(chunk.rows, true), verdicts.bad).rows());
  return verdicts;
}

Description Validate::describe() {
  return Description("validate",
                     "Makes a bad row of each row for which a condition is not true.\n"
                     "A null fails too: to allow one, add \"or x is null\".")
      .option<std::string>("where", "The condition, an SQL expression.")
      .code()
      .optional<std::string>("message", "What to say of a row that fails, in place of the condition.")
      .example(R"({"where": "quantity > 0 and email like '%@%'"})")
      .stateless()
      .no_repeats();
}

Validate::Validate(const Options& options, Setup& setup)
    : Filter(options, setup), message_(options.find<std::string>("message")) {
  constexpr std::size_t max_shown = 5;
  bounds_.reset();  // It drops no row.
  const Schema& schema = setup.input_schema();
  Needs read = needs_of(schema, Use::None);
  where_.raise(read, Use::Used);
  for (std::size_t i = 0; i < schema.size() && shown_.size() < max_shown; ++i) {
    if (read[i].use == Use::Used && !schema[i].type.is_nested()) shown_.emplace_back(schema[i].name, i);
  }
}

Verdicts Validate::judge(const Chunk& chunk) {
  Verdicts verdicts = Filter::judge(chunk);
  Mask failed(chunk.rows, true);
  for (const auto row : verdicts.outputs.front()) failed.clear(row);
  for (const auto row : failed.rows()) verdicts.bad.push_back({row, failure_of(chunk, row)});
  return verdicts;
}

Error Validate::failure_of(const Chunk& chunk, std::size_t row) const {
  Error error = bad_row(message_.value_or(quote(where_.text(), 200) + " is not true"));
  for (const auto& [name, index] : shown_) {
    const char* separator = index == shown_.front().second ? ": " : ", ";
    const std::string value = chunk[index].is_null(row) ? "null" : show_value(chunk[index], row);
    error.message.append(separator).append(name).append(" is ").append(value);
  }
  return error;
}

Description Route::describe() {
  return Description("route",
                     "Sends each row to the first output whose condition is true, or else to \"rest\".\n"
                     "A step reads an output with \"from\": \"ID.NAME\". One that nobody reads is dropped.")
      .option<TextMap>("outputs", "A condition for each output, in the order in which they are tried.")
      .code()
      .example(R"({"outputs": {"large": "total >= 1000", "foreign": "country <> 'SE'"}})")
      .stateless()
      .no_repeats();
}

void Route::check(const Options& options, Services services) {
  check_named_expressions(options, "outputs", services);
  for (const auto& [name, text] : options.get<TextMap>("outputs")) {
    if (name != "rest") continue;
    throw mistake("the output \"rest\" is for the rows that meet no condition")
        .with_hint("choose another name")
        .in_option("outputs");
  }
}

Route::Route(const Options& options, Setup& setup) : wanted_(needs_of(setup.input_schema(), Use::Used)) {
  setup.remove_main_output();
  for (const auto& entry : options.get<TextMap>("outputs")) {
    conditions_.push_back(for_entry("outputs", entry.first, [&] { return condition(entry.second, setup); }));
    setup.add_output(entry.first);
  }
  setup.add_output("rest");
}

void Route::needs(std::span<const Needs> outputs, Needs& input) {
  wanted_ = outputs.front();
  for (const auto& output : outputs) raise_to(wanted_, output);
  raise_to(input, wanted_);
  for (const auto& condition : conditions_) condition.raise(input, Use::Used);
}

Verdicts Route::judge(const Chunk& chunk) {
  Verdicts verdicts{only_needed(chunk, wanted_)};
  Mask rest(chunk.rows, true);
  for (auto& condition : conditions_) {
    const Mask taken = matching(condition, chunk, rest, verdicts.bad);
    verdicts.outputs.push_back(taken.rows());
    rest -= taken;
  }
  verdicts.outputs.push_back(rest.rows());
  return verdicts;
}

}  // namespace weir::rows
