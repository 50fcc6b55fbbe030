#pragma once

#include <weir/column.hpp>

namespace weir {

/// Rows in which every value is null.
inline Chunk null_chunk(const Schema& schema, std::size_t rows) {
  Chunk chunk{rows, {}};
  for (const Field& field : schema) chunk.columns.push_back(Column::nulls(field.type, rows));
  return chunk;
}

}  // namespace weir
