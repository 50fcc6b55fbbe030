// One destination's table, and its rows on their way there.
#pragma once

#include <weir/destination.hpp>

#include "tables/blueprint.hpp"
#include "tables/change_packer.hpp"
#include "tables/family.hpp"
#include "tables/layout.hpp"
#include "tables/seen_keys.hpp"
#include "tables/widening.hpp"

namespace weir::tables {

class Load {
 public:
  /// `renamed` is the input under the names that the database keeps. Throws a mistake where it can't go into
  /// any table with these options.
  Load(TableOptions options, const DestinationSetup& setup, const Schema& renamed);

  const TableOptions& options() const { return options_; }
  Services services() const { return services_; }
  const Layout& layout() const { return layout_; }
  /// Under the names that the database keeps. Their `name` is empty unless this is one of many tables.
  const TableFacts& facts() const { return facts_; }
  /// As in DestinationSetup.
  const std::string& id() const { return id_; }
  bool resumes() const { return resumes_; }
  /// Whether the input has columns. That of a file of no bytes has none.
  bool has_columns() const { return !layout_.stream().empty(); }
  /// Null after release(), and where there is no table and the input has no columns to make one of.
  const Table* table() const { return table_.get(); }

  // These two need a table.
  Mapping mapping() const { return layout_.map_to(*table_, options_); }
  TextList key_in_table() const { return layout_.map_key_to(*table_, options_).columns; }

  /// From here on its rows are written by the family, record by record.
  void join(Family::Member& member);
  /// Null unless this is the root of one.
  Family* own_family() const { return member_ ? member_->family_below() : nullptr; }

  bool has_written() const { return sent_ > refused_; }
  bool is_finished() const { return is_finished_; }
  /// How many rows were bad, wherever in the job, or were kept out by a trigger. It is for `sync`.
  std::uint64_t rows_left_out() const { return missed_ + skipped_; }
  const Changes& changes() const { return changes_; }
  void count_deleted(std::uint64_t rows) { changes_.deleted += rows; }

  /// Creates the table or adds to its columns as needed, and gets ready to write.
  void define(Database& database);
  /// Whether the rows that it has seen need widen(). Until then, they can't be encoded.
  bool needs_widening() const { return widening_.wants_rows() && !widening_.needed().empty(); }
  void widen();
  /// Whether the last define() created the table.
  bool has_new_table() const { return has_new_table_; }
  /// That table's, the first time that it is asked for.
  std::optional<Blueprint> take_blueprint() { return std::exchange(blueprint_, std::nullopt); }
  /// Lets go of the connection, until the next define().
  void release();

  // As in ChangingDestination. The keys are kept for the modes that delete by them.
  Sight sight() const;
  void see_rows(const Chunk& chunk);
  void see_bad_row(const RejectedRow& row);
  /// Null in other modes, and where the input has no columns.
  SeenKeys* seen_keys() const { return seen_keys_.get(); }

  /// Any thread may call this, once define() has been called.
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const;
  void write(const Column& rows, BadRows& bad);
  void end_batch(BadRows& bad);
  void finish();
  /// Before each commit.
  void prepare();

  /// Throws a failure if another connection has changed a column's type. A binary load may not notice, and
  /// take an integer's bytes for a float's. It is asked after writing, as that locks the table.
  void check_same_types() const;

  void note_once(std::string note);

 private:
  Chunk key_columns_of(const Chunk& input) const;
  void start_encoding(const Mapping& mapping);
  void check_same_types(const Table& now) const;
  std::unique_ptr<Writer> make_writer(const Mapping& mapping);
  bool starts_anew(Op op);
  void note_appending();
  Column pack(const Chunk& input, RowFaults& faults) const;
  Chunk encode_changes(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const;
  Writer::Refuse refuser(BadRows& bad, std::size_t first_row);
  void take_counts();

  Services services_;
  TableOptions options_;
  TableFacts facts_;
  Schema input_;
  Layout layout_;
  std::string id_;
  bool resumes_;

  // Only the first define() and widen() set these, since rows are encoded ahead of their transaction.
  bool is_defined_ = false;
  std::unique_ptr<Encoder> encoder_;
  TextList encodings_;
  Widening widening_;
  std::unique_ptr<SeenKeys> seen_keys_;
  std::optional<ChangePacker> change_packer_;

  Database* database_ = nullptr;
  Family::Member* member_ = nullptr;
  std::unique_ptr<Table> table_;
  std::unique_ptr<Writer> writer_;
  std::optional<Blueprint> blueprint_;
  bool has_new_table_ = false;
  std::size_t batch_rows_ = 0;
  bool is_finished_ = false;
  bool has_seen_change_ = false;
  bool owes_appending_note_ = false;

  std::uint64_t sent_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t missed_ = 0;
  std::uint64_t skipped_ = 0;
  Changes changes_;
  TextList notes_shown_;
};

}  // namespace weir::tables
