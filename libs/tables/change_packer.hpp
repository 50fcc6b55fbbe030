// The rows of the mode `changes`, between the threads that encode them and the ChangeWriter.
#pragma once

#include <map>

#include "tables/layout.hpp"

namespace weir::tables {

/// Its texts are views of a packed row. Keys and values are as spill::RowLayout has them.
struct Change {
  static Change unpack(std::string_view bytes);

  Op op;
  std::string_view key;
  std::string_view packed;  // For the writer of the layout's mapping.

  // Where the key has changed.
  std::string_view old_key;
  std::string_view packed_removal;  // As `packed`, to delete the row with that key.

  // Where some columns are to stay as they are.
  std::string_view unchanged;  // A byte for each of the stream's columns: 1 for those.
  std::string_view values;     // The whole row of the stream.
};

class ChangePacker {
 public:
  using Pack = std::function<Column(const Chunk& input, RowFaults& faults)>;

  /// The layout must be final, and outlast this. Throws a mistake where `_old_key` doesn't suit its key.
  ChangePacker(const Layout& layout, const Schema& input, const TableFacts& facts, std::string table);

  /// Any thread may call this. `pack_rows` packs rows of the input for the layout's mapping.
  Column pack(const Chunk& input, const Pack& pack_rows, RowFaults& faults) const;

  /// A chunk of one row, with the key's columns.
  Chunk key_values(std::string_view key) const;
  /// `why`, with the table and the key in front.
  Error about(const Change& change, Error why) const;

 private:
  Chunk removals_of(const Chunk& input) const;
  void append_key(Buffer& out, const Chunk& input, std::size_t row) const;
  std::string unchanged_in(const Column& names, std::size_t row) const;

  const Layout& layout_;
  ChangeColumns columns_;
  std::string table_;
  Schema key_;
  std::vector<std::size_t> old_key_fields_;  // For each of the key's columns. Empty where none can come.
  std::map<std::string, std::size_t, std::less<>> by_first_name_;  // The stream's columns but the key's.
};

}  // namespace weir::tables
