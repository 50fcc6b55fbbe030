#include "parquet/records.hpp"

#include <numeric>
#include <weir/take.hpp>

#include "text/value_text.hpp"

namespace weir::pq {

void blame(std::vector<Misfit>& misfits, const std::string& column, BadRecords& bad) {
  for (auto& misfit : misfits) bad.try_emplace(misfit.row, bad_row(std::move(misfit.why)).in_column(column));
}

void emit_records(const RecordsOrigin& origin, const Chunk& chunk, BadRecords& bad, SourceOutput& out) {
  const std::uint64_t first = origin.first_record;
  std::vector<std::uint64_t> records(chunk.rows);
  std::iota(records.begin(), records.end(), first);
  if (bad.empty()) {
    out.emit(chunk, origin.path, Unit::Record, records);
    return;
  }
  std::vector<std::uint32_t> good;
  for (std::uint32_t row = 0; row < chunk.rows; ++row) {
    if (const auto found = bad.find(row); found != bad.end()) {
      Buffer text;
      write_json_row(text, origin.schema, chunk, row);
      out.reject(good.size(), Unit::Record, std::move(found->second).in_file(origin.path, first + row),
                 text.view());
    } else {
      records[good.size()] = first + row;
      good.push_back(row);
    }
  }
  out.emit(take(chunk, good), origin.path, Unit::Record, std::span(records).first(good.size()));
}

}  // namespace weir::pq
