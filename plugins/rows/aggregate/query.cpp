#include "rows/aggregate/query.hpp"

#include <fmt/core.h>

#include "chunks/field_finder.hpp"
#include "chunks/losses.hpp"
#include "expressions/caret.hpp"
#include "expressions/parser.hpp"

namespace weir::rows {
namespace {

using expressions::Form;
using expressions::Syntax;

Summary summary_named(std::string_view name) {
  constexpr auto summaries =
      std::to_array<std::pair<std::string_view, Summary>>({{"count", Summary::Count},
                                                           {"count distinct", Summary::CountDistinct},
                                                           {"sum", Summary::Sum},
                                                           {"avg", Summary::Avg},
                                                           {"min", Summary::Min},
                                                           {"max", Summary::Max},
                                                           {"first", Summary::First},
                                                           {"last", Summary::Last},
                                                           {"list", Summary::List}});
  for (const auto& [known, summary] : summaries) {
    if (known == name) return summary;
  }
  throw bug("the parser knows an aggregate that the step doesn't");
}

Syntax parse_over_groups(const std::string& text, const Options& params) {
  return expressions::parse(text, params, expressions::Sight::Groups);
}

}  // namespace

void AggregateQuery::check(const Options& options, Services services) {
  const TextMap columns = options.find<TextMap>("columns").value_or(TextMap());
  if (columns.empty() && options.find<TextList>("by").value_or(TextList()).empty())
    throw mistake(R"(it needs "by", "columns" or both)");
  for (const auto& entry : columns) {
    if (entry.first.empty()) throw mistake("a name is empty").in_option("columns");
    for_entry("columns", entry.first, [&] { parse_over_groups(entry.second, services.params()); });
  }
}

AggregateQuery::AggregateQuery(const Options& options, const Setup& setup) {
  const Schema& input = setup.input_schema();
  const expressions::Scope scope = scope_of(input, setup.services());
  const TextList by = options.find<TextList>("by").value_or(TextList());
  for (const std::size_t column : for_option("by", [&] { return FieldFinder(input).indices(by); })) {
    const Field& field = input[column];
    check_fit_for_key(field);
    add_call(Summary::First, Expression(field.name, {Form::Name, 0, field.name}, scope), field.name,
             field.name);
    output.push_back(field);
  }
  key_columns = calls.size();

  for (const auto& entry : options.find<TextMap>("columns").value_or(TextMap())) {
    const std::string& name = entry.first;
    const std::string& text = entry.second;
    for_entry("columns", name, [&] {
      if (std::ranges::find(output, name, &Field::name) != output.end())
        throw mistake(quote(name) + R"( is a column of "by" already)");
      Syntax syntax = parse_over_groups(text, scope.params);
      lift_calls(syntax, text, name, scope);
      results.emplace_back(text, syntax, expressions::Scope{summaries, scope.params, scope.now});
    });
    output.push_back({name, results.back().type()});
  }
}

void AggregateQuery::add_call(Summary summary, Expression argument, const std::string& column,
                              std::string name) {
  summaries.push_back({std::move(name), result_type(summary, argument.type())});
  arguments.push_back({std::to_string(calls.size()), argument.type()});
  calls.push_back({summary, std::move(argument), column});
}

/// Puts a column of `summaries` in the place of each aggregate call.
void AggregateQuery::lift_calls(Syntax& syntax, const std::string& text, const std::string& column,
                                const expressions::Scope& input) {
  const auto keys = std::span(summaries).first(key_columns);
  if (syntax.form == Form::Name && !find_field(keys, syntax.text) && find_field(input.schema, syntax.text)) {
    throw expressions::pointing(
        mistake(fmt::format(R"({} has many values in a group, as it is not in "by")", quote(syntax.text)))
            .with_hint("put it in a function such as first(), max() or sum()"),
        text, syntax.at);
  }
  if (syntax.form != Form::Aggregate) {
    for (Syntax& arg : syntax.args) lift_calls(arg, text, column, input);
    return;
  }
  const Summary summary = summary_named(syntax.text);
  Expression argument(text, syntax.args.front(), input);
  if (summary == Summary::CountDistinct) check_fit_for_key({column, argument.type()});
  // No column has a NUL in its name.
  const std::string hidden = '\0' + std::to_string(calls.size());
  try {
    add_call(summary, std::move(argument), column, hidden);
  } catch (Error& error) {
    throw expressions::pointing(std::move(error), text, syntax.at);
  }
  syntax = {Form::Name, syntax.at, hidden};
}

}  // namespace weir::rows
