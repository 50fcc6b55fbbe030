// Reading one row group, a chunk at a time.
#pragma once

#include <weir/source.hpp>

#include "parquet/input.hpp"

namespace weir::pq {

/// A file, and how its columns become the source's. Its row groups share it.
struct OpenFile {
  InputParquet input;
  Selection selection;
  std::vector<std::size_t> targets;  // Where each of its columns is in the source's schema.
};

/// `schema` is the source's, and outlives the split.
std::unique_ptr<Split> row_group_split(std::shared_ptr<const OpenFile> file, const Schema& schema,
                                       int row_group, std::uint64_t first_record, std::size_t chunk_rows);

}  // namespace weir::pq
