// From an expression's text to its syntax.
#pragma once

#include <weir/options.hpp>

#include "expressions/syntax.hpp"

namespace weir::expressions {

/// Each `:name` becomes a literal with the value in `params`. Throws a mistake that points into `text`.
Syntax parse(std::string_view text, const Options& params);

}  // namespace weir::expressions
