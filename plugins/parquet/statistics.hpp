// Passing over row groups that a filter wants nothing of; see abi/bounds.h.
#pragma once

#include "parquet/row_group.hpp"

namespace weir::pq {

/// Whether the footer shows that every row of the group is outside the bounds.
bool is_outside(const OpenFile& file, int row_group, const Chunk& bounds);

}  // namespace weir::pq
