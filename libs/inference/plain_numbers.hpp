// read_plain_number() for a vector of cells at a time, with code that is chosen for the processor at run
// time.
#pragma once

#include "inference/cell_batch.hpp"
#include "inference/plain_number.hpp"

namespace weir {

struct PlainNumbers : CellBatch {
  /// `wanted` has a bit for each cell that will be asked for. A few are quicker read one by one.
  PlainNumbers(Cells some, std::uint64_t wanted);

  /// As read_plain_number(), which reads the others; and false for a null.
  [[gnu::always_inline]] bool read(std::size_t i, PlainNumber& number) const {
    if (((others >> i) & 1U) != 0) return !is_null(cells[i]) && read_plain_number(cells[i], number);
    number = {static_cast<std::uint64_t>(digits[i]), static_cast<unsigned>(wholes[i]),
              static_cast<unsigned>(scales[i]), ((negatives >> i) & 1U) != 0};
    return true;
  }

  Cells cells;
  std::uint64_t negatives = 0;
  alignas(64) Numbers digits;
  alignas(64) Numbers wholes;
  alignas(64) Numbers scales;
};

}  // namespace weir
