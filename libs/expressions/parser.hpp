// From an expression's text to its syntax.
#pragma once

#include <weir/options.hpp>

#include "expressions/syntax.hpp"

namespace weir::expressions {

/// What an expression is about. Only one about groups may call aggregate functions.
enum class Sight : std::uint8_t { Row, Groups };

/// Each `:name` becomes a literal with the value in `params`. Throws a mistake that points into `text`.
Syntax parse(std::string_view text, const Options& params, Sight sight = Sight::Row);

}  // namespace weir::expressions
