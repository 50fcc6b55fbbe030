// Telling a source which rows the filter below it drops; see abi/bounds.h.
#pragma once

#include "planning/node.hpp"

namespace weir::core {

/// Call it before the source starts. It does nothing unless one transform alone reads the source.
void offer_bounds(const Node& source);

}  // namespace weir::core
