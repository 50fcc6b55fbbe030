// A query's rows, taken from SQLite many at a time and kept until they are wanted.
#pragma once

#include <deque>
#include <weir/buffer.hpp>

#include "sqlite/connection.hpp"

namespace weir::sqlite {

struct Block {
  /// Steps `query` for up to `max_rows` rows, or fewer if they are large. Columns that are not `wanted` are
  /// taken as null. Sets `ended` once the query has given its last row.
  static Block fetch(Statement& query, const std::vector<bool>& wanted, std::size_t max_rows, bool& ended);

  /// Calls `visit(column, values)` for each of the `width` columns in turn, with a value for each row.
  template <class Visit>
  void each_column(std::size_t width, Visit visit) const {
    std::vector<const char*> next;
    next.reserve(starts.size());
    for (const std::size_t start : starts) next.push_back(records.data() + start);
    std::vector<Value> values(starts.size());
    for (std::size_t column = 0; column < width; ++column) {
      for (std::size_t row = 0; row < values.size(); ++row) values[row] = unpack(next[row]);
      visit(column, std::span<const Value>(values));
    }
  }

  std::size_t rows() const { return starts.size(); }

  Buffer records;
  std::vector<std::size_t> starts;
};

/// A queue of blocks on disk.
class Spool {
 public:
  explicit Spool(Services services) : services_(services) {}

  bool empty() const { return entries_.empty(); }
  void push(const Block& block);
  Block pop();

 private:
  struct Entry {
    std::size_t rows;
    std::size_t bytes;
  };

  Services services_;
  std::optional<File> file_;
  std::deque<Entry> entries_;
  std::uint64_t read_ = 0;
};

}  // namespace weir::sqlite
