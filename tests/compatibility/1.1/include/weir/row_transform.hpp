// Transforms, a row at a time.
#pragma once

#include <weir/transform.hpp>

namespace weir {

namespace detail {
class RowTransformAdapter;
}

/// Where a RowTransform puts its rows. emit() throws Stopped once no more are wanted, which ends even an
/// endless loop.
class Emitter {
 public:
  /// A new row that comes of `row`, the one being processed, and has its values in the carried columns.
  NewRow emit(Row /*row*/, Outlet outlet = {}) { return emit(outlet); }

  /// The same in process(). In finish(), a row whose carried columns are null.
  NewRow emit(Outlet outlet = {}) {
    if (outlet.index >= outputs_.size()) refuse_outlet();
    if (row_emits_ > 0) flush_if_row_is_large();
    Pending& pending = outputs_[outlet.index];
    ++row_emits_;
    ++pending_rows_;
    pending.parents.push_back(row_);
    return pending.made.add(outlet.index);
  }

 private:
  friend class detail::RowTransformAdapter;

  // A bad row takes back what it emitted, as far as that is still here. For the outcome not to depend on
  // where chunks end, a flush in the middle of a row depends on that row alone.
  static constexpr std::size_t max_row_emits = 2048;

  struct Pending {
    detail::Declared::Shape shape;
    detail::PendingRows made;
    std::vector<std::uint32_t> parents;
  };

  [[noreturn]] static void refuse_outlet() { throw bug("a row was emitted to an output that is not there"); }

  WEIR_APART explicit Emitter(const Setup& setup)
      : chunk_rows_(setup.services().chunk_rows()), carries_(setup.input_schema().size()) {
    for (const auto& shape : declared_in(setup).shapes) {
      Pending& pending = outputs_.emplace_back(Pending{shape, {}, {}});
      for (const auto column : shape.made) pending.made.builders.emplace_back(shape.schema[column].type);
      makes_columns_ = makes_columns_ || !shape.made.empty();
      for (const auto& column : shape.carried) {
        if (column) carries_[*column] = true;
      }
    }
  }

  void begin(const Chunk* input, TransformOutput& out) {
    input_ = input;
    out_ = &out;
    begin_row(no_row);
  }

  void begin_row(std::uint32_t row) {
    row_ = row;
    row_emits_ = 0;
    if (makes_columns_) memory_before_row_ = memory();
    const std::size_t bytes = memory_before_row_ + carried_bytes_;
    if (pending_rows_ >= chunk_rows_ || bytes >= detail::PendingRows::max_bytes) flush();
  }

  WEIR_APART void take_back_row() {
    for (auto& pending : outputs_) {
      while (!pending.parents.empty() && pending.parents.back() == row_) {
        pending.parents.pop_back();
        --pending_rows_;
      }
      pending.made.truncate(pending.parents.size());
    }
  }

  std::size_t memory() const {
    std::size_t sum = 0;
    for (const auto& pending : outputs_) sum += pending.made.memory();
    return sum;
  }

  WEIR_APART void flush_if_row_is_large() {
    if (row_emits_ == 1) row_weight_ = carried_weight();
    carried_bytes_ += row_weight_;
    const std::size_t bytes = memory() - memory_before_row_ + row_emits_ * row_weight_;
    if (row_emits_ < max_row_emits && bytes < detail::PendingRows::max_bytes) return;
    flush();
    row_emits_ = 0;
  }

  std::size_t carried_weight() const {
    std::size_t sum = 0;
    for (std::size_t i = 0; input_ && i < carries_.size(); ++i) {
      if (carries_[i]) sum += weight((*input_)[i], {row_, row_ + std::size_t{1}});
    }
    return sum;
  }

  WEIR_APART void flush() {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      Pending& pending = outputs_[i];
      if (pending.parents.empty()) continue;
      out_->emit(assemble(pending), input_ ? Rows(pending.parents) : Rows(), {i});
      pending.parents.clear();
    }
    pending_rows_ = 0;
    memory_before_row_ = memory();
    carried_bytes_ = 0;
  }

  Chunk assemble(Pending& pending) const {
    const detail::Declared::Shape& shape = pending.shape;
    Chunk made = pending.made.finish();
    Chunk chunk{made.rows, std::vector<Column>(shape.schema.size())};
    for (std::size_t i = 0; i < shape.made.size(); ++i)
      chunk.columns[shape.made[i]] = std::move(made.columns[i]);
    const detail::Gather gather(pending.parents);
    for (std::size_t i = 0; i < shape.carried.size(); ++i) {
      if (const auto from = shape.carried[i]) {
        chunk.columns[i] =
            input_ ? gather((*input_)[*from]) : Column::nulls(shape.schema[i].type, chunk.rows);
      }
    }
    return chunk;
  }

  std::size_t chunk_rows_;
  std::vector<bool> carries_;
  bool makes_columns_ = false;
  std::vector<Pending> outputs_;
  std::size_t pending_rows_ = 0;  // In all of them.
  const Chunk* input_ = nullptr;
  TransformOutput* out_ = nullptr;
  std::uint32_t row_ = no_row;
  std::size_t row_emits_ = 0;
  std::size_t row_weight_ = 0;
  std::size_t memory_before_row_ = 0;
  std::size_t carried_bytes_ = 0;  // What repeating rows will add to the input's own size.
};

/// A class derived from this has `static Description describe()` and a constructor `(const Options&,
/// Setup&)`, which has no effects. One object is never used by two threads at once.
class RowTransform {
 public:
  virtual ~RowTransform() = default;

  virtual void open() {}

  /// Emits any number of rows. Throwing bad_row() sets the row aside, and takes back what it emitted unless
  /// that was more than 2048 rows or 1 MiB, which has moved on.
  virtual void process(Row row, Emitter& out) = 0;

  /// The input has ended. A stateless transform can't have this.
  virtual void finish(Emitter& /*out*/) {}
};

namespace detail {

class RowTransformAdapter final : public Transform {
 public:
  WEIR_APART RowTransformAdapter(std::unique_ptr<RowTransform> rows, const Setup& setup)
      : rows_(std::move(rows)), declared_(declared_in(setup)), emitter_(setup) {}

  WEIR_APART void needs(std::span<const Needs> outputs, Needs& input) override {
    for (std::size_t i = 0; i < input.size(); ++i) {
      if (declared_.reads[i]) input[i].raise(Use::Used);
    }
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const auto& carried = declared_.shapes[output].carried;
      for (std::size_t i = 0; i < carried.size(); ++i) {
        if (const auto from = carried[i]) input[*from].raise(outputs[output][i]);
      }
    }
  }

  std::optional<std::size_t> origin_of(Outlet outlet, std::size_t column) const override {
    return declared_.shapes[outlet.index].carried[column];
  }

  void open() override { rows_->open(); }

  WEIR_APART Flow process(const Chunk& chunk, TransformOutput& out) override {
    // As locals, these are not read again after each of the emitter's stores.
    RowTransform& transform = *rows_;
    const std::size_t count = chunk.rows;
    emitter_.begin(&chunk, out);
    for (std::uint32_t row = 0; row < count; ++row) {
      emitter_.begin_row(row);
      try {
        transform.process(Row(chunk, row), emitter_);
      } catch (const Error& error) {
        if (error.fault != Fault::BadRow) throw;
        emitter_.take_back_row();
        out.reject(row, error);
      }
    }
    emitter_.flush();
    return Flow::GoOn;
  }

  WEIR_APART void finish(TransformOutput& out) override {
    emitter_.begin(nullptr, out);
    rows_->finish(emitter_);
    emitter_.flush();
  }

 private:
  std::unique_ptr<RowTransform> rows_;
  Declared declared_;
  Emitter emitter_;
};

}  // namespace detail
}  // namespace weir
