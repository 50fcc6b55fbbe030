// Rows on their way through a Sorter: as a gathering transform's partial results, and then as its pieces.
#pragma once

#include <weir/gather.hpp>

#include "spill/row_bytes.hpp"
#include "spill/sorter.hpp"

namespace weir::rows {

/// One value holds any number of records.
inline Schema records_schema() { return {{"records", Kind::Binary}}; }
Chunk records_chunk(Buffer records);

/// The next rows, which are the values of the sorter's records; null at the end. `layout` must outlive it.
std::unique_ptr<OutputPiece> next_sorted_piece(spill::Sorter& sorter, const spill::RowLayout& layout);

/// The same, made into a chunk at once. It has no rows at the end.
Chunk next_sorted_chunk(spill::Sorter& sorter, const spill::RowLayout& layout);

}  // namespace weir::rows
