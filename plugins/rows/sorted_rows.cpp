#include "rows/sorted_rows.hpp"

namespace weir::rows {
namespace {

class SortedPiece final : public OutputPiece {
 public:
  SortedPiece(spill::Sorter& sorter, const spill::RowLayout& layout) : layout_(layout) {
    // It fits a core's own cache, with what is made of it.
    constexpr std::size_t piece_bytes = std::size_t{256} << 10;
    constexpr std::size_t most_rows = 8192;
    bytes_.room(piece_bytes);
    for (; rows_ < most_rows && bytes_.size() < piece_bytes; ++rows_) {
      const auto record = sorter.next();
      if (!record) break;
      bytes_.append(record->value);
    }
  }

  bool is_empty() const { return rows_ == 0; }

  Chunk chunk() const {
    spill::RowGatherer gatherer(layout_);
    std::string_view bytes = bytes_.view();
    while (gatherer.rows() < rows_) gatherer.take(bytes);
    return gatherer.finish();
  }

  void read(TransformOutput& out) override { out.emit(chunk(), {}); }

 private:
  const spill::RowLayout& layout_;
  Buffer bytes_;
  std::size_t rows_ = 0;
};

}  // namespace

Chunk records_chunk(Buffer records) {
  Buffer offsets;
  offsets.push(to_offset(0));
  offsets.push(to_offset(records.size()));
  return {1, {Column(Kind::Binary, 1, {}, std::move(offsets), std::move(records))}};
}

std::unique_ptr<OutputPiece> next_sorted_piece(spill::Sorter& sorter, const spill::RowLayout& layout) {
  auto piece = std::make_unique<SortedPiece>(sorter, layout);
  return piece->is_empty() ? nullptr : std::move(piece);
}

Chunk next_sorted_chunk(spill::Sorter& sorter, const spill::RowLayout& layout) {
  return SortedPiece(sorter, layout).chunk();
}

}  // namespace weir::rows
