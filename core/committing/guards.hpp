// The limits that a run is given on what it reads.
#pragma once

#include "planning/plan.hpp"

namespace weir::core {

/// The records that the sources have given so far, bad ones too. Those of a mere side input don't count.
std::uint64_t rows_read(Plan& plan);

/// Throws a failure if that is less than `least`, the run's `min_rows`.
void check_min_rows(std::uint64_t least, std::uint64_t read);

}  // namespace weir::core
