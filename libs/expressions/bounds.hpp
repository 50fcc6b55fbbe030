// The least and the greatest values that a condition lets through.
#pragma once

#include "expressions/expression.hpp"

namespace weir::expressions {

/// Bounds as abi/bounds.h has them, from the comparisons of a column with a literal that `and` joins at the
/// top of a valid condition. Nothing if there is none, or if the condition can't be computed for a row of
/// nulls.
std::optional<Chunk> bounds_of(Expression& condition, const Scope& scope);

}  // namespace weir::expressions
