// An aggregate step's options, bound to its input.
//
//     input --arguments--> a column for each call --accumulators--> their results --results--> output
#pragma once

#include "rows/aggregate/accumulator.hpp"
#include "rows/expression_step.hpp"

namespace weir::rows {

struct AggregateQuery {
  /// Throws the mistakes that can be found without a schema.
  static void check(const Options& options, Services services);
  AggregateQuery(const Options& options, const Setup& setup);

  /// One use of an aggregate function. Each column of `by` comes first, as a first() of itself.
  struct Call {
    Summary summary;
    Expression argument;
    std::string column;  // Of the output, for messages.
  };

  std::size_t key_columns = 0;
  std::vector<Call> calls;
  Schema arguments;                 // For each of the calls,
  Schema summaries;                 // and the same.
  std::vector<Expression> results;  // Over `summaries`: each of `columns`.
  Schema output;

 private:
  void add_call(Summary summary, Expression argument, const std::string& column, std::string name);
  void lift_calls(expressions::Syntax& syntax, const std::string& text, const std::string& column,
                  const expressions::Scope& input);
};

}  // namespace weir::rows
