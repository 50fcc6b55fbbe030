// Reading one row group, a chunk at a time.
#pragma once

#include <weir/source.hpp>

#include "parquet/bare_strings.hpp"
#include "parquet/input.hpp"

namespace weir::pq {

/// A file, and how its columns become the source's. Its row groups share it.
struct OpenFile {
  /// Throws a failure if `merged` can't have been made of this file's columns.
  OpenFile(InputParquet file, const Schema& merged, const Needs& needs);

  InputParquet input;
  Selection selection;
  // For each of its columns:
  std::vector<std::size_t> targets;  // Where it is in the source's schema.
  std::vector<Type> types;           // See type_to_read().
};

/// What the row groups of a source share. It outlives them.
struct Reading {
  Schema schema;
  std::size_t chunk_rows = 0;
  BareStrings bare_strings;
};

std::unique_ptr<Split> row_group_split(std::shared_ptr<const OpenFile> file, Reading& reading, int row_group,
                                       std::uint64_t first_record);

/// Gives a row of nulls for each of the group's, and reads none.
std::unique_ptr<Split> null_split(std::shared_ptr<const OpenFile> file, const Reading& reading, int row_group,
                                  std::uint64_t first_record);

/// Shows the file's first rows to `reading.bare_strings`.
void sample_rows(std::shared_ptr<const OpenFile> file, Reading& reading);

}  // namespace weir::pq
