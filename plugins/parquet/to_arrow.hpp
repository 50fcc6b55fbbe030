// Chunks as the record batches that Arrow writes to a Parquet file.
#pragma once

#include <arrow/type_fwd.h>

#include <weir/column.hpp>
#include <weir/destination.hpp>

namespace weir::pq {

class ArrowSchemas {
 public:
  /// Throws a mistake for a type that Parquet can't hold.
  explicit ArrowSchemas(const Schema& schema);

  /// The file's schema. Text that spells one of the native types has that type again.
  const std::shared_ptr<arrow::Schema>& stored() const { return stored_; }

  /// What Destination::encode() should give.
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const;

  /// Why a row can't be written, for each that can't, in order.
  std::vector<std::pair<std::size_t, Error>> misfits(const Chunk& chunk) const;

  /// Chunks without misfits, end to end, in the stored schema.
  std::shared_ptr<arrow::RecordBatch> join(std::span<const Chunk> chunks, arrow::MemoryPool& pool) const;

  /// The same for one column, which is not copied.
  std::shared_ptr<arrow::Array> array(std::size_t index, const Column& column) const;

 private:
  std::shared_ptr<arrow::Schema> plain_;  // As the chunks are laid out.
  std::shared_ptr<arrow::Schema> stored_;
  std::vector<int> restored_;  // The columns in which the two differ.
};

/// `column` with nothing behind its null lists and structs, as Arrow's writer demands.
Column compact(const Column& column);

}  // namespace weir::pq
