#include "parquet/row_group.hpp"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <fmt/core.h>

#include <map>
#include <numeric>
#include <weir/take.hpp>

#include "blocks/split_that.hpp"
#include "chunks/null_chunk.hpp"
#include "parquet/from_arrow.hpp"
#include "parquet/records.hpp"
#include "parquet/schema_merge.hpp"
#include "parquet/status.hpp"
#include "text/value_text.hpp"

namespace weir::pq {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

class RowGroupSplit : public Split {
 public:
  RowGroupSplit(std::shared_ptr<const OpenFile> file, Reading& reading, int row_group,
                std::uint64_t first_record)
      : file_(std::move(file)),
        schema_(reading.schema),
        bare_strings_(reading.bare_strings),
        row_group_(row_group),
        next_record_(first_record),
        chunk_rows_(reading.chunk_rows) {}

  void read(SourceOutput& out) override {
    file_->input.guard([&] { read_chunks(file_->input.rows_in(row_group_), &out); });
  }

  void sample() {
    constexpr std::int64_t most_rows = 1000;
    file_->input.guard([&] { read_chunks(std::min(file_->input.rows_in(row_group_), most_rows), nullptr); });
  }

 private:
  // The footer doesn't say how large values are once decoded, so chunks start small and grow to fit.
  void read_chunks(std::size_t count, SourceOutput* out) {
    const auto& leaves = file_->selection.leaves;
    const auto reader = file_->input.reader(leaves.size());
    std::size_t rows = leaves.empty() ? chunk_rows_ : std::min<std::size_t>(8, chunk_rows_);
    const auto batches = leaves.empty() ? nullptr : ok(reader->GetRecordBatchReader({row_group_}, leaves));
    for (std::size_t left = count; left > 0;) {
      rows = std::min(rows, left);
      reader->set_batch_size(static_cast<std::int64_t>(rows));
      const auto batch = batches ? ok(batches->Next()) : nullptr;
      if (batches) rows = checked_size(batch.get(), left);
      BadRecords bad;
      const Chunk chunk = convert_batch(batch.get(), rows, bad);
      bare_strings_.see(chunk);
      if (out) emit_records({schema_, file_->input.path(), next_record_}, chunk, bad, *out);
      next_record_ += rows;
      left -= rows;
      rows = std::clamp<std::size_t>(rows * chunk_bytes / (weight(chunk) + 1), 1,
                                     std::min(rows * 16, chunk_rows_));
    }
  }

  std::size_t checked_size(const arrow::RecordBatch* batch, std::size_t left) const {
    if (!batch || batch->num_rows() == 0 || std::cmp_greater(batch->num_rows(), left)) {
      throw std::runtime_error(
          fmt::format("row group {} has not the rows that the footer says", row_group_ + 1));
    }
    ok(batch->Validate());
    return batch->num_rows();
  }

  Chunk convert_batch(const arrow::RecordBatch* batch, std::size_t rows, BadRecords& bad) const {
    Chunk chunk = null_chunk(schema_, rows);
    int next = 0;
    for (std::size_t i = 0; i < file_->targets.size(); ++i) {
      const Need& need = file_->selection.needs[i];
      if (need.use == Use::None) continue;
      const Field& merged = schema_[file_->targets[i]];
      const Type& type = file_->types[i];
      std::vector<Misfit> misfits;
      Column column = from_arrow(*batch->column(next), type, {need, file_->input.calendar()}, misfits);
      ++next;
      chunk.columns[file_->targets[i]] =
          type == merged.type ? std::move(column) : convert(column, merged.type, misfits);
      if (need.use == Use::Used) blame(misfits, merged.name, bad);
    }
    return chunk;
  }

  std::shared_ptr<const OpenFile> file_;
  const Schema& schema_;
  BareStrings& bare_strings_;
  int row_group_;
  std::uint64_t next_record_;
  std::size_t chunk_rows_;
};

}  // namespace

OpenFile::OpenFile(InputParquet file, const Schema& merged, const Needs& needs) : input(std::move(file)) {
  const Schema& own = input.schema();
  const Schema valued = own == merged ? own : input.valued_schema();
  const auto places = match_fields(own, merged);
  for (std::size_t i = 0; i < own.size(); ++i) {
    const auto place = places[i];
    if (place) types.push_back(type_to_read(own[i].type, valued[i].type, merged[*place].type));
    if (!place || !can_convert(types.back(), merged[*place].type)) {
      throw failure("the file has changed since the run began").in_file(input.path()).in_column(own[i].name);
    }
    targets.push_back(*place);
  }
  selection = input.select(merged, needs);
}

std::unique_ptr<Split> row_group_split(std::shared_ptr<const OpenFile> file, Reading& reading, int row_group,
                                       std::uint64_t first_record) {
  return std::make_unique<RowGroupSplit>(std::move(file), reading, row_group, first_record);
}

std::unique_ptr<Split> null_split(std::shared_ptr<const OpenFile> file, const Reading& reading, int row_group,
                                  std::uint64_t first_record) {
  return split_that([file = std::move(file), &reading, row_group, first_record](SourceOutput& out) {
    const std::int64_t rows = file->input.rows_in(row_group);
    BadRecords none;
    for (std::size_t done = 0; std::cmp_less(done, rows); done += reading.chunk_rows) {
      const Chunk nulls = null_chunk(reading.schema, std::min(reading.chunk_rows, rows - done));
      emit_records({reading.schema, file->input.path(), first_record + done}, nulls, none, out);
    }
  });
}

void sample_rows(std::shared_ptr<const OpenFile> file, Reading& reading) {
  if (file->input.row_groups() > 0) RowGroupSplit(std::move(file), reading, 0, 1).sample();
}

}  // namespace weir::pq
