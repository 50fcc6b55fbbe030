// Destinations that take a whole batch of rows at a time.
#pragma once

#include <weir/destination.hpp>

namespace weir {

/// The rows to write at once: at least one, and within the step's `batch` caps.
class Batch {
 public:
  Batch(std::span<const Row> rows, BadRows& bad) : rows_(rows), bad_(bad) {}

  std::size_t size() const { return rows_.size(); }
  Row operator[](std::size_t index) const { return rows_[index]; }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

  /// Reports a row that won't be written, in rising order.
  void reject(std::size_t index, const Error& why) const { bad_.reject(index, why); }

 private:
  std::span<const Row> rows_;
  BadRows& bad_;
};

/// A class derived from this has `static Description describe()` and a constructor
/// `(const Options&, DestinationSetup&)`, which has no effects. A row costs what it would in a database.
class RowDestination : public Transaction {
 public:
  virtual void write(const Batch& batch) = 0;
};

namespace detail {

class RowDestinationAdapter final : public Destination {
 public:
  RowDestinationAdapter(std::unique_ptr<RowDestination> rows, DestinationSetup& setup)
      : rows_(std::move(rows)) {
    setup.rejects_late = true;
  }

  WEIR_APART void write(const Chunk& piece, BadRows& /*bad*/) override { pieces_.push_back(piece); }

  WEIR_APART void end_batch(BadRows& bad) override {
    const auto pieces = std::exchange(pieces_, {});
    std::vector<Row> rows;
    for (const auto& piece : pieces) {
      for (std::size_t row = 0; row < piece.rows; ++row) rows.emplace_back(piece, row);
    }
    rows_->write(Batch(rows, bad));
  }

  bool record(const std::string& plan, const std::string& step) override { return rows_->record(plan, step); }
  void open() override { rows_->open(); }
  void finish() override { rows_->finish(); }
  bool store_state(const StateChange& change) override { return rows_->store_state(change); }
  void complete_load() override { rows_->complete_load(); }
  void prepare() override { rows_->prepare(); }
  void commit() override { rows_->commit(); }
  void abort() override { rows_->abort(); }
  Foresight foresee() override { return rows_->foresee(); }
  void foresee_rows(const Chunk& chunk, BadRows& bad) override { rows_->foresee_rows(chunk, bad); }
  TextList foreseen() override { return rows_->foreseen(); }
  TextList text_columns() override { return rows_->text_columns(); }

 private:
  std::unique_ptr<RowDestination> rows_;
  std::vector<Chunk> pieces_;
};

}  // namespace detail
}  // namespace weir
