// Sources, a row at a time.
#pragma once

#include <weir/detail/stops.hpp>
#include <weir/source.hpp>

namespace weir {

/// Where a RowSource puts its rows. Its functions throw Stopped once no more are wanted.
class SourceEmitter {
 public:
  WEIR_APART SourceEmitter(const Schema& schema, std::size_t chunk_rows, SourceOutput& out,
                           detail::Stops* stops = nullptr)
      : chunk_rows_(chunk_rows), out_(out), stops_(stops) {
    for (const auto& field : schema) pending_.builders.emplace_back(field.type);
  }

  /// Says where the next row or bad row comes from. Without this, they are counted as records.
  void at(std::string_view file, std::uint64_t line) {
    if (unit_ != Unit::Line || file != file_) {
      flush();
      file_ = file;
      unit_ = Unit::Line;
    }
    position_ = line;
  }

  NewRow emit() {
    if (pending_.rows >= chunk_rows_ || pending_.memory() >= detail::PendingRows::max_bytes) flush();
    positions_.push_back(next_position());
    return pending_.add();
  }

  /// Reports a record that makes no row, in place of emit(). `text` is the record as it stands in the input.
  WEIR_APART void reject(Error why, std::string_view text) {
    out_.reject(pending_.rows, unit_, std::move(why).in_file(file_, next_position()), text);
  }

  /// For a source that remembers (see state.hpp): a later run can go on from here, given this JSON as its
  /// setup.state(). Commits fall only at such places, and one must follow the last record.
  void remember(std::string state) {
    if (!stops_) {
      throw bug("it calls remember(), but doesn't say that it remembers")
          .with_hint(
              "give it `static std::optional<weir::Remembering> remembers(const weir::Options&, "
              "weir::Services)`");
    }
    stops_->add(records_, std::move(state));
  }

  /// Hands on the rows so far. Call it before waiting for more of an endless input.
  WEIR_APART void flush() {
    if (pending_.rows == 0) return;
    out_.emit(pending_.finish(), file_, unit_, positions_);
    positions_.clear();
  }

 private:
  std::uint64_t next_position() {
    ++records_;
    if (unit_ == Unit::Record) ++position_;
    return position_;
  }

  std::size_t chunk_rows_;
  SourceOutput& out_;
  detail::Stops* stops_;
  std::uint64_t records_ = 0;
  detail::PendingRows pending_;
  std::vector<std::uint64_t> positions_;
  std::string file_;
  Unit unit_ = Unit::Record;
  std::uint64_t position_ = 0;
};

/// A class derived from this has `static Description describe()` and a constructor
/// `(const Options&, SourceSetup&)`, which opens the input and declares the columns.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// Emits every row.
  virtual void read(SourceEmitter& out) = 0;

  /// What came of the first `records` records is committed. This may run beside read().
  virtual void committed(std::uint64_t /*records*/) {}
};

namespace detail {

/// A RowSource as a source of one split.
class RowSourceAdapter final : public Source {
 public:
  RowSourceAdapter(std::unique_ptr<RowSource> rows, const SourceSetup& setup, bool remembers)
      : rows_(std::move(rows)),
        schema_(setup.schema()),
        chunk_rows_(setup.services().chunk_rows()),
        stops_(setup.state(), setup.saves_midway()),
        remembers_(remembers) {}

  std::unique_ptr<Split> next_split() override {
    if (offered_) return nullptr;
    offered_ = true;
    return std::make_unique<Whole>(*this);
  }
  void committed(std::uint64_t records) override { rows_->committed(records); }

  WEIR_APART std::string save_state(std::uint64_t records, bool /*is_last*/) override {
    auto state = stops_.state_at(records);
    if (!state) throw bug("it did not call remember() after its last record");
    return std::move(*state);
  }
  std::optional<std::uint64_t> next_stop(std::uint64_t records) override { return stops_.next(records); }
  void reached(std::uint64_t records) override { stops_.reach(records); }

 private:
  struct Whole final : Split {
    explicit Whole(RowSourceAdapter& source_) : source(source_) {}
    void read(SourceOutput& out) override {
      SourceEmitter emitter(source.schema_, source.chunk_rows_, out,
                            source.remembers_ ? &source.stops_ : nullptr);
      source.rows_->read(emitter);
      emitter.flush();
    }
    RowSourceAdapter& source;
  };

  std::unique_ptr<RowSource> rows_;
  Schema schema_;
  std::size_t chunk_rows_;
  Stops stops_;
  bool remembers_;
  bool offered_ = false;
};

}  // namespace detail
}  // namespace weir
