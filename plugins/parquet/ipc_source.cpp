#include "parquet/ipc_source.hpp"

#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include "blocks/split_that.hpp"
#include "chunks/null_chunk.hpp"
#include "inference/type_options.hpp"
#include "parquet/from_arrow.hpp"
#include "parquet/ipc_input.hpp"
#include "parquet/records.hpp"
#include "parquet/schema_merge.hpp"

namespace weir::pq {
namespace {

Chunk chunk_of(const arrow::RecordBatch& batch, const Schema& own, const Schema& merged, const Needs& needs,
               BadRecords& bad) {
  Chunk chunk = null_chunk(merged, batch.num_rows());
  const auto places = match_fields(own, merged);
  const OldCalendar calendar;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::optional<std::size_t> place = places[i];
    if (!place) throw failure("the file has changed since the run began").in_column(own[i].name);
    if (needs[*place].use == Use::None) continue;
    const Field& field = merged[*place];
    const Type type = type_to_read(own[i].type, own[i].type, field.type);
    // A batch has all of a struct's fields, needed or not.
    const Need whole = needs_of(std::array{Field{"", type}}, Use::Used).front();
    std::vector<Misfit> misfits;
    Column column = from_arrow(*batch.column(static_cast<int>(i)), type, {whole, calendar}, misfits);
    chunk.columns[*place] = type == field.type ? std::move(column) : convert(column, field.type, misfits);
    if (needs[*place].use == Use::Used) blame(misfits, field.name, bad);
  }
  return chunk;
}

}  // namespace

Description ArrowSource::describe() {
  return Description("arrow",
                     "Reads Arrow's file format, which is Feather's too, or its stream format.\n"
                     "Types are read as from Parquet.")
      .uses_files()
      .shards_by_file()
      .extensions({".arrow", ".feather", ".arrows"})
      .optional<TextMap>(
          "types",
          R"(Types for some of the columns, as {"name": "text"}. A value that doesn't fit is a bad row.)")
      .example(R"({"path": "orders.arrow"})");
}

void ArrowSource::check(const Options& options, Services /*services*/) { std::ignore = TypeOptions(options); }

ArrowSource::ArrowSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()), files_(setup.files()), kept_(files_.size()) {
  SchemaMerge merge;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    services_.stop_if_cancelled();
    const auto input = std::make_shared<IpcInput>(services_, files_[i].path);
    merge.add({input->path(), Type::structure(input->schema()), Type::structure(input->schema())});
    if (!files_[i].length) kept_[i] = input;
  }
  schema_ = merge.merged(TypeOptions(options));
  setup.set_schema(schema_);
}

bool ArrowSource::find_batch() {
  constexpr std::int64_t chunk_bytes = std::int64_t{1} << 20;
  while (!rest_ || rest_->num_rows() == 0) {
    services_.stop_if_cancelled();
    rest_ = input_ ? input_->next() : nullptr;
    if (rest_) {
      const std::int64_t row_bytes =
          arrow::util::TotalBufferSize(*rest_) / std::max<std::int64_t>(rest_->num_rows(), 1);
      rows_at_once_ = std::clamp<std::size_t>(chunk_bytes / (row_bytes + 1), 1, services_.chunk_rows());
      continue;
    }
    input_.reset();
    if (next_file_ == files_.size()) return false;
    input_ = std::move(kept_[next_file_]);
    if (!input_) input_ = std::make_shared<IpcInput>(services_, files_[next_file_].path);
    ++next_file_;
    next_record_ = 1;
  }
  return true;
}

std::unique_ptr<Split> ArrowSource::next_split() {
  if (!find_batch()) return nullptr;
  const auto rows = std::min(static_cast<std::int64_t>(rows_at_once_), rest_->num_rows());
  const std::shared_ptr<arrow::RecordBatch> piece = rest_->Slice(0, rows);
  rest_ = rest_->Slice(rows);
  const std::uint64_t first = std::exchange(next_record_, next_record_ + rows);
  return split_that([this, piece, first, input = input_](SourceOutput& out) {
    BadRecords bad;
    const Chunk chunk = chunk_of(*piece, input->schema(), schema_, needs_, bad);
    emit_records({schema_, input->path(), first}, chunk, bad, out);
  });
}

}  // namespace weir::pq
