// From syntax to nodes: finding columns and checking types.
#pragma once

#include "expressions/expression.hpp"
#include "expressions/syntax.hpp"

namespace weir::expressions {

/// Throws a mistake that points into `text`, which `syntax` was parsed from.
NodePtr bind_syntax(const Syntax& syntax, std::string_view text, const Scope& scope);

}  // namespace weir::expressions
