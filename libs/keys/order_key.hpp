// Values as bytes that are in the values' own order, so that sorting needs to know no type.
#pragma once

#include <weir/column.hpp>

namespace weir {

struct Direction {
  bool is_descending = false;
  bool has_nulls_first = false;
};

/// Text goes by code point, and exact text by value. NaN is above every number, and -0.0 equals 0. Lists and
/// structs go by their parts, in which nulls are last. The keys of several values may follow each other.
void append_order_key(Buffer& key, const Column& column, std::size_t row, Direction direction = {});

/// Eight bytes, the highest first.
inline void append_in_order(Buffer& key, std::uint64_t number) { key.push(__builtin_bswap64(number)); }

}  // namespace weir
