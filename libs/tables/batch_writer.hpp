// Finding the guilty rows, where a database takes or refuses many rows as one.
//
// A batch streams into one attempt as its rows arrive. If that is refused, the batch is sent again in parts,
// from the left, until each bad row has been refused alone. So a row is bad just where it would be if the
// rows were sent one by one. The destination must set `rejects_late`.
//
// Many small attempts are slow. So where a database can foresee the bad rows, all the others are tried as
// one, and then each of those alone. Unless all goes as foreseen, that is taken back.
#pragma once

#include "tables/table.hpp"

namespace weir::tables {

struct Suspect {
  bool repeats_a_key = false;  // That of an earlier row, or of one in the table.
};
using Suspects = std::map<std::size_t, Suspect>;  // By their places in the batch.

class BatchWriter : public Writer {
 public:
  void write(const Column& rows, const Refuse& refuse) final;
  void end_batch(const Refuse& refuse) final;
  Changes take_changes() final { return std::exchange(changes_, {}); }
  std::uint64_t take_skipped() final { return std::exchange(skipped_, 0); }

 protected:
  enum class Route : std::uint8_t {
    Exact,  // Treats the rows as if they came one by one.
    Bulk,   // Faster for many rows, but it may refuse a batch in which none is bad.
  };

  struct Outcome {
    std::size_t stored = 0;  // The rows that no trigger kept out.
    Changes changes;
    std::optional<Error> refusal;        // Where set, nothing of the attempt is left.
    std::optional<std::size_t> suspect;  // The attempt's row that the database was at. It is only a hint.
    bool is_clash = false;               // The refusal is for another row's sake.
  };

  struct Ways {
    bool has_bulk_route = false;
    /// An attempt may wait for the rest of its batch. If not, it starts only once that is whole.
    bool streams = true;
  };

  explicit BatchWriter(Ways ways) : ways_(ways) {}

 private:
  // An attempt. What no row can be blamed for is thrown.
  virtual void start_attempt(Route route) = 0;
  virtual void send(const Column& rows) = 0;
  virtual Outcome end_attempt() = 0;

  // Foresight.
  /// Whether the refusals since the last foresee() have taught it something.
  virtual bool has_learnt() const { return false; }
  virtual Suspects foresee(std::span<const Column> /*rows*/) { return {}; }
  /// Around attempts that are kept or taken back together.
  virtual void begin_trial() {}
  virtual void end_trial(bool /*keeps*/) {}

  bool try_foresight(const Refuse& refuse);
  bool try_without(const Suspects& suspects, const Refuse& refuse);
  void send_range(Range rows);
  Outcome attempt(Range rows, Route route = Route::Exact);
  void sift(Outcome outcome, const Refuse& refuse);

  Ways ways_;
  int bulk_pause_ = 0;             // Batches until the bulk route is tried again.
  bool expects_refusals_ = false;  // Foresight served for the last batch.
  Changes changes_;
  std::uint64_t skipped_ = 0;

  // The open batch.
  Route route_ = Route::Exact;
  bool is_streaming_ = false;
  std::size_t rows_ = 0;
  std::map<std::size_t, Column> pieces_;  // By their first rows.
};

}  // namespace weir::tables
