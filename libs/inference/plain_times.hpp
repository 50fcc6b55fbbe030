// Dates and times in their commonest spelling, read a vector of them at a time with code that is chosen for
// the processor at run time.
#pragma once

#include "inference/cell_batch.hpp"

namespace weir {

struct PlainTimes : CellBatch {
  /// Reads up to `most` cells if `kind` is date, timestamp or timestamptz. It reads none that the functions
  /// of plain_time wouldn't, and may read none at all.
  PlainTimes(Cells cells, Kind kind);

  alignas(64) Numbers values;  // Days or microseconds. Arbitrary for the others.
};

}  // namespace weir
