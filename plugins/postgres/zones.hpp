// Text whose times the server would read in its own zone.
#pragma once

#include "zones/wall_clock.hpp"

namespace weir::pg {

/// The literals of ranges or arrays of timestamptz, with a zone for each time that has none.
Column with_clock_zones(const Column& literals, const WallClock& clock, std::vector<Misfit>& misfits);

/// The same for timetz.
Column with_clock_offsets(const Column& times_of_day, const WallClock& clock, std::vector<Misfit>& misfits);

}  // namespace weir::pg
