// Groups in memory: an accumulator for each call of a query.
#pragma once

#include "rows/aggregate/query.hpp"

namespace weir::rows {

class Groups {
 public:
  /// The query must outlive this.
  explicit Groups(const AggregateQuery& query);

  /// Adds each row of the calls' arguments to its group, but for those of count(distinct).
  void add(Rows groups, const Chunk& arguments, std::size_t count);
  /// Counts one more different value for a call, in a group that may be yet to get its rows.
  void count_distinct(std::size_t call, std::uint32_t group);

  std::size_t memory() const;
  /// The summaries of `count` groups. This is then empty again.
  Chunk finish(std::size_t count);

 private:
  void reset();
  template <class Body>
  void for_call(std::size_t call, Body body);

  const AggregateQuery& query_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  std::size_t count_ = 0;
  Column one_value_;
};

}  // namespace weir::rows
