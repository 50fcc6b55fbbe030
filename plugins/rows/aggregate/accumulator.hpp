// What one aggregate function remembers of each group.
#pragma once

#include <memory>
#include <weir/take.hpp>

namespace weir::rows {

/// It gets each group's values in the input's order, so a sum of floats is the same however the rows came.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Adds each value to the group of that number, but where that is no_row. Groups are numbered as they first
  /// come, and there are `count` by now.
  virtual void add(Rows groups, const Column& values, std::size_t count) = 0;
  virtual std::size_t memory() const = 0;
  /// A value for each of `count` groups. Throws a failure for one that its type can't hold.
  virtual Column finish(std::size_t count) = 0;
};

enum class Summary : std::uint8_t { Count, CountDistinct, Sum, Avg, Min, Max, First, Last, List };

/// Throws a mistake if the function can't take that type.
Type result_type(Summary summary, const Type& argument);

/// That for CountDistinct only counts: it must be given each different value once. That for List must be
/// given the groups one after another.
std::unique_ptr<Accumulator> accumulator_for(Summary summary, const Type& argument);

}  // namespace weir::rows
