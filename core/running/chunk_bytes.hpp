// Chunks as bytes, for keeping on disk.
//
// A chunk is its count of rows, then its columns. A column is a byte: 2 if every row is null, and no more
// follows; 1 if a bitmap of its valid rows follows; 0 if all are valid. Then comes, by its kind, a bitmap of
// values, the values, its fields, or rows + 1 offsets from 0 and its bytes or its elements. Numbers are in
// the machine's order.
#pragma once

#include <weir/column.hpp>

namespace weir::core {

void write_chunk(Buffer& out, const Chunk& chunk);

/// Reads a chunk from the front of `bytes`, and moves past it.
Chunk read_chunk(std::string_view& bytes, const Schema& schema);

}  // namespace weir::core
