// What a mode makes of the input's columns, on their way to a table.
#pragma once

#include <weir/services.hpp>

#include "tables/change_stream.hpp"
#include "tables/table.hpp"
#include "tables/table_options.hpp"

namespace weir::tables {

/// The stream is the input, with the column of `delete_when` moved to the end, or with the two times of
/// `history` added there. In the mode `changes` it lacks their five columns, and with a key it ends as for
/// `delete_when`.
class Layout {
 public:
  /// `renamed` is the input under the names that the database keeps. Throws a mistake where an option names a
  /// column that won't do.
  Layout(const TableOptions& options, const Schema& input, const Schema& renamed, Services services);

  /// Under the names that messages use.
  const Schema& stream() const { return stream_; }
  /// The stream's columns that the table gets, under the names that the database keeps.
  const Schema& stored() const { return stored_; }
  /// Where the key's columns are in the stream. An input with no columns has none.
  const std::vector<std::size_t>& key() const { return key_; }
  /// Where a column of the stream is in the input.
  std::size_t input_index(std::size_t index) const { return inputs_[index]; }

  /// In the mode `changes`, where those are in the input.
  const std::optional<ChangeColumns>& change_columns() const { return change_columns_; }

  /// Whether `key` or `newer` names this column of the stream.
  bool is_named_by_option(std::size_t index) const;

  /// In place of each of these columns of stored(), puts a copy under each of some names, or none.
  void replace_columns(const std::map<std::size_t, TextList>& replacements);

  /// Turns rows of the input into rows of the stream.
  Chunk arrange(const Chunk& input) const;

  /// For a table that has all of stored().
  Mapping map_to(const Table& table, const TableOptions& options) const;
  /// The same for a stream of nothing but the key's columns.
  Mapping map_key_to(const Table& table, const TableOptions& options) const;

 private:
  void add_times(Services services);

  Schema stream_;
  Schema stored_;
  std::vector<std::size_t> inputs_;  // For each column of the stream but the times, where it is in the input.
  std::vector<std::size_t> key_;
  std::optional<std::size_t> newer_;
  std::optional<std::int64_t> run_time_;
  std::optional<ChangeColumns> change_columns_;
};

}  // namespace weir::tables
