// Why some rows of a chunk are bad.
#pragma once

#include <map>

#include "convert/convert.hpp"

namespace weir::tables {

/// Keeps one fault for each bad row: the first in its leftmost column that has any. It iterates by row.
class RowFaults {
 public:
  struct Entry {
    std::size_t column;
    Error why;
  };

  void add(std::size_t row, std::size_t column, Error why);
  /// Adds the misfits of a column that messages call `name`.
  void add(std::vector<Misfit> misfits, std::size_t column, std::string_view name);
  /// Adds the nulls of a column that is part of the key.
  void add_null_keys(const Column& values, std::size_t column, std::string_view name);

  void forgive(std::size_t row) { by_row_.erase(row); }

  bool has(std::size_t row) const { return by_row_.contains(row); }
  bool empty() const { return by_row_.empty(); }
  auto begin() const { return by_row_.begin(); }
  auto end() const { return by_row_.end(); }

  /// Those of the first `rows` that have no fault.
  std::vector<std::uint32_t> good_rows(std::size_t rows) const;

 private:
  std::map<std::size_t, Entry> by_row_;
};

}  // namespace weir::tables
