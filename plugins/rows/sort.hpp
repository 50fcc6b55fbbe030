// The transform `sort`.
#pragma once

#include <weir/plugin.hpp>

#include "keys/order_key.hpp"
#include "rows/sorted_rows.hpp"

namespace weir::rows {

class Sort : public GatheringTransform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  Sort(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  std::optional<std::size_t> origin_of(Outlet /*outlet*/, std::size_t column) const override {
    return column;
  }

  std::optional<Schema> partial_schema() const override { return records_schema(); }
  void reduce(const Chunk& chunk, TransformOutput& out) override;
  void merge(const Chunk& partial) override { sorter_.add(partial[0].all_bytes()); }
  std::unique_ptr<OutputPiece> next_piece() override { return next_sorted_piece(sorter_, layout_); }

 private:
  struct Key {
    std::size_t column;
    Direction direction;
  };

  static Key key_in(std::string_view text, const Schema& schema);

  Schema schema_;
  std::vector<Key> keys_;
  spill::RowLayout layout_;
  spill::Sorter sorter_;
};

}  // namespace weir::rows
