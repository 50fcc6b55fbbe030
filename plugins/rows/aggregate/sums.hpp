// The accumulators of sum() and avg().
#pragma once

#include "rows/aggregate/accumulator.hpp"

namespace weir::rows {

/// For a type whose values are numbers.
Type sum_type(const Type& argument);
std::unique_ptr<Accumulator> sum_of(const Type& argument);
std::unique_ptr<Accumulator> average_of(const Type& argument);

}  // namespace weir::rows
