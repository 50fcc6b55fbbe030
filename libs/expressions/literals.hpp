// The parts of the grammar that hold no expression: type names, parameters and intervals.
#pragma once

#include <weir/options.hpp>

#include "expressions/syntax.hpp"
#include "expressions/token_stream.hpp"

namespace weir::expressions {

/// One of weir's types, or a name that SQL has for one.
Type read_type(TokenStream& tokens);

/// `:name`, as a literal of the parameter's value.
Syntax read_parameter(TokenStream& tokens, const Options& params);

struct Interval {
  Syntax count;
  Syntax unit;
};

bool sees_interval(const TokenStream& tokens);
/// `interval 3 day`, `interval '3' day`, `interval '3 days'` or `interval :name day`.
Interval read_interval(TokenStream& tokens, const Options& params);

}  // namespace weir::expressions
