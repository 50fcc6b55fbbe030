// The mode `changes`, for every database: it has a batch of changes carried out by the table's own writers.
#pragma once

#include "tables/change_packer.hpp"
#include "tables/database.hpp"

namespace weir::tables {

/// What the ways of applying changes share. `row` is a change's place in its batch.
struct ChangeTarget {
  Database& database;
  const Table& table;
  Mapping mapping;      // The layout's.
  Mapping key_mapping;  // For a stream of the key alone.
  const ChangePacker& packer;

  Changes changes = {};
  std::uint64_t skipped = 0;
  std::map<std::size_t, Error> refusals = {};  // By row.
};

/// Takes changes other than truncates, and may hold them until flush().
class ChangeApplier {
 public:
  virtual ~ChangeApplier() = default;

  virtual void add(std::size_t row, const Change& change) = 0;
  virtual void flush() = 0;
  /// The transaction is about to be committed, or the table to change. It lets go of its writers.
  virtual void close() = 0;
};

/// Gives a writer one batch of packed rows, and adds what it did to `target`. `rows` has the row of each.
void write_changes(Writer& writer, const Column& packed, std::span<const std::size_t> rows,
                   ChangeTarget& target);

class ChangeWriter final : public Writer {
 public:
  /// `on_first` is called before each batch, with its first change. If it gives true, the table is emptied.
  ChangeWriter(ChangeTarget target, std::function<bool(Op)> on_first);

  void write(const Column& rows, const Refuse& /*refuse*/) override { pieces_.push_back(rows); }
  void end_batch(const Refuse& refuse) override;
  Changes take_changes() override { return std::exchange(target_.changes, {}); }
  std::uint64_t take_skipped() override { return std::exchange(target_.skipped, 0); }
  void prepare() override { applier_->close(); }

 private:
  void empty_table();

  ChangeTarget target_;
  std::function<bool(Op)> on_first_;
  std::unique_ptr<ChangeApplier> applier_;
  std::vector<Column> pieces_;
};

}  // namespace weir::tables
