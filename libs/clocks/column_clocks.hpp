// The option `time_zone` of a database destination, and its note.
#pragma once

#include <deque>
#include <weir/description.hpp>

#include "zones/wall_clock.hpp"

namespace weir {

/// A clock for each column that a destination writes.
class ColumnClocks {
 public:
  /// `type` is what the database calls a column of instants.
  static void declare(Description& description, const std::string& type);

  ColumnClocks(const std::string& zone, TextList columns);

  const WallClock& operator[](std::size_t column) const { return clocks_[column]; }
  /// A note that names the columns in which a time has been taken for UTC, if any has.
  TextList notes() const;

 private:
  TextList columns_;
  std::deque<WallClock> clocks_;
};

}  // namespace weir
