// The first or the last row of each key.
#pragma once

#include <weir/plugin.hpp>

#include "rows/sorted_rows.hpp"
#include "spill/key_store.hpp"

namespace weir::rows {

/// First rows are handed on as they come. Last rows are found by sorting all by their keys, and are then
/// sorted back into the input's order.
class Dedupe : public GatheringTransform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  Dedupe(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  std::optional<std::size_t> origin_of(Outlet /*outlet*/, std::size_t column) const override {
    return column;
  }
  Flow process(const Chunk& chunk, TransformOutput& out) override;

  std::optional<Schema> partial_schema() const override;
  void reduce(const Chunk& chunk, TransformOutput& out) override;
  void merge(const Chunk& partial) override;
  std::unique_ptr<OutputPiece> next_piece() override;

 private:
  void append_key_of(Buffer& key, const Chunk& chunk, std::size_t row) const;
  void find_last_rows();

  Schema schema_;
  bool keeps_last_;
  std::vector<std::size_t> key_columns_;
  Needs wanted_;
  spill::KeyStore seen_;

  spill::RowLayout layout_;
  std::uint64_t rows_ = 0;
  spill::Sorter by_key_;  // Each value is a record for `by_number_`.
  spill::Sorter by_number_;
};

}  // namespace weir::rows
