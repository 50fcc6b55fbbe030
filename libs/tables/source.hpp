// The source that every database has. One thread fetches rows as the database gives them, and they are
// turned into columns in parallel.
#pragma once

#include <deque>
#include <weir/source.hpp>

#include <functional>
#include "tables/cursor.hpp"
#include "tables/raw_rows.hpp"
#include "tables/row_faults.hpp"
#include "tables/snapshot.hpp"

namespace weir::tables {

struct Decoded {
  Chunk chunk;  // With a row for each, bad or not.
  RowFaults faults;
};

class TableSource : public Source {
 public:
  std::unique_ptr<Split> next_split() final;

  // The host calls these only where there is a cursor, unless a derived class has a state of its own.
  std::string save_state(std::uint64_t records, bool is_last) override {
    return cursor_->progress().save(records, is_last);
  }
  std::optional<std::uint64_t> next_stop(std::uint64_t records) override {
    return cursor_->progress().next_stop(records);
  }
  void reached(std::uint64_t records) override { cursor_->progress().reached(records); }

 protected:
  explicit TableSource(Services services) : services_(services) {}

  /// Where the options have `tables`: becomes one of the sources of that snapshot, and gives the setup its
  /// table's facts. Otherwise gives null. `place` is as for Snapshot::list().
  Snapshot* join_snapshot(const std::string& place, const Options& options, SourceSetup& setup);

  /// Has keep() use a file that other sources use too.
  void share_spool(std::shared_ptr<RowSpool> spool) { spool_ = std::move(spool); }
  /// Keeps rows that were fetched early, on disk. They come before any that fetch() gives afterwards.
  void keep(const RawRows& rows);
  /// Fetches and keeps all that are left, for when the query can't stay open while the job writes.
  void keep_the_rest();
  /// Has that done when a destination of the job is about to write to `database`. If it fails, `let_go` ends
  /// the query.
  void give_way_to_writers(const std::string& database, std::function<void()> let_go);

  Services services_;
  std::string file_;              // What rows are said to come from, where the database is a file.
  std::optional<Cursor> cursor_;  // The rows that are fetched or kept pass through its sieve.

 private:
  class RowsSplit;
  struct Kept {
    std::uint64_t offset;
    std::size_t rows;
    std::size_t bytes;
  };

  /// The next rows, a split's worth. From the end on, it gives none.
  virtual RawRows fetch() = 0;
  // Many threads call these two at once.
  virtual Decoded decode(const RawRows& rows) const = 0;
  /// A row as text, for the rejects.
  virtual std::string show(const RawRows& rows, std::size_t row) const = 0;

  RawRows next_rows();
  RawRows take_kept();
  void leave_snapshot();

  std::shared_ptr<Snapshot> snapshot_;  // Until the last row has been fetched.
  std::shared_ptr<RowSpool> spool_;
  std::deque<Kept> kept_;
  std::exception_ptr early_failure_;  // It follows the rows that were kept.
  std::uint64_t next_record_ = 1;
};

}  // namespace weir::tables
