// Grouping any number of rows in a given amount of memory.
//
// Groups are admitted to memory until it is full, and those stay. Rows of any other group are sorted by their
// keys, so that such groups can be worked out one after another at the end. They all came later than the
// admitted ones, so they follow those, sorted by their first rows. Either way a group sees its rows in their
// order.
//
// A list has no bound, so a query with one admits no group. The values for count(distinct) are sorted too.
#pragma once

#include "keys/key_set.hpp"
#include "rows/aggregate/groups.hpp"
#include "rows/sorted_rows.hpp"

namespace weir::rows {

class Grouping {
 public:
  /// The query must outlive this.
  Grouping(const AggregateQuery& query, Services services);

  /// `keys` has each row's key, as append_key() makes it.
  void add(const Column& keys, const Chunk& arguments);
  /// After the last row: the summaries of the next groups, and no rows at the end.
  Chunk next();

 private:
  /// Groups that are being worked out from the sorted rows.
  struct Late;

  void put_off(const Column& keys, const Chunk& arguments, std::size_t row);
  void add_distinct(const Column& keys, const Column& values, std::size_t call);
  void end_input();
  void work_off_sorted();
  void keep_in_order(Late& late);

  const AggregateQuery& query_;
  Services services_;
  std::uint64_t memory_;
  spill::RowLayout argument_layout_;
  spill::RowLayout summary_layout_;

  bool admits_;
  KeySet admitted_;
  Groups groups_;
  std::vector<std::uint32_t> numbers_;  // Of each row's group.
  std::uint64_t rows_ = 0;

  Buffer records_;
  KeySet recent_values_;  // Spares the sorter most repeats.
  /// A key is a group's; then 0 for a row, or a call's number from 1 and a value for count(distinct). A value
  /// is the size of the group's key; then for a row, its number and its arguments.
  spill::Sorter by_key_;
  spill::Sorter by_first_row_;

  bool has_ended_input_ = false;
  Chunk summaries_;  // Of the admitted groups that are yet to be given.
};

}  // namespace weir::rows
