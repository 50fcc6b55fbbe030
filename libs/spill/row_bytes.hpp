// Rows as bytes, to be a record's value, and back.
#pragma once

#include <weir/builder.hpp>
#include <weir/need.hpp>

namespace weir::spill {

void append_value_bytes(Buffer& out, const Column& column, std::size_t row);
/// Takes a value from the front of `bytes`.
void take_value_bytes(std::string_view& bytes, Builder& out);

/// Which of a schema's columns are kept. The others come back as nulls.
class RowLayout {
 public:
  /// Keeps them all.
  explicit RowLayout(Schema schema);
  RowLayout(Schema schema, const Needs& needs);

  void append(Buffer& out, const Chunk& chunk, std::size_t row) const {
    for (const std::size_t column : kept_) append_value_bytes(out, chunk[column], row);
  }

 private:
  friend class RowGatherer;

  Schema schema_;
  std::vector<std::size_t> kept_;
};

class RowGatherer {
 public:
  /// The layout must outlive this.
  explicit RowGatherer(const RowLayout& layout);

  std::size_t rows() const { return rows_; }
  /// Takes a row from the front of `bytes`.
  void take(std::string_view& bytes);
  void add_nulls();
  /// Gives the rows, and leaves this empty.
  Chunk finish();

 private:
  const RowLayout& layout_;
  std::vector<Builder> builders_;
  std::size_t rows_ = 0;
};

}  // namespace weir::spill
