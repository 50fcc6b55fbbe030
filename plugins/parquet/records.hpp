// Handing on the rows of a Parquet or an Arrow file, some of which may be bad.
#pragma once

#include <map>
#include <weir/source.hpp>

#include "convert/convert.hpp"

namespace weir::pq {

/// The first fault of each bad row of a chunk.
using BadRecords = std::map<std::uint32_t, Error>;

void blame(std::vector<Misfit>& misfits, const std::string& column, BadRecords& bad);

struct RecordsOrigin {
  const Schema& schema;
  const std::string& path;
  std::uint64_t first_record;
};

void emit_records(const RecordsOrigin& origin, const Chunk& chunk, BadRecords& bad, SourceOutput& out);

}  // namespace weir::pq
