// Making a column fit a table's, or finding the values that don't. Even a strict server changes some without
// a word: it rounds a float, drops a fraction of a second, pads a binary and trims a char, takes 25 for the
// year 2025, and takes "A" or "1" for the member "a" of an enum.
#pragma once

#include "mysql/column_type.hpp"
#include "mysql/json_numbers.hpp"
#include "zones/wall_clock.hpp"

namespace weir::my {

/// A table's column, as far as it decides what fits.
struct Target {
  ColumnType type;
  bool replaces_null = false;  // With the next number, or the present time.
  JsonNumbers json_numbers = JsonNumbers::AsWritten;
  std::int64_t last_second = INT32_MAX;  // Of a timestamp, since 1970.
};

/// Whether some values of `from` could fit.
bool can_fit(const Type& from, const ColumnType& to);

/// `column` in the natural type of `to`, but with instants as UTC shows them. The misfits are in no order, a
/// row may have several, and their values in the result are arbitrary.
Column fit(const Column& column, const Target& to, const WallClock& clock, std::vector<Misfit>& misfits);

}  // namespace weir::my
