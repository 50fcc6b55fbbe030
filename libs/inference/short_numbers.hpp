// Numbers of up to eight characters that all have one count of fraction digits, read a vector of them at a
// time with code that is chosen for the processor at run time.
#pragma once

#include "inference/cell_batch.hpp"

namespace weir {

struct ShortNumbers : CellBatch {
  /// Reads up to `most` cells. It reads none that read_plain_number() wouldn't, and may read none at all.
  ShortNumbers(Cells cells, unsigned scale);

  std::int64_t largest = 0;    // Of the digits, without their signs.
  alignas(64) Numbers digits;  // Without the point. Arbitrary for the others.
};

}  // namespace weir
