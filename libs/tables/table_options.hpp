// The options that every database destination takes.
#pragma once

#include <weir/description.hpp>
#include <weir/destination.hpp>

namespace weir::tables {

enum class Mode : std::uint8_t {
  Append,
  Replace,
  Upsert,
  InsertNew,
  ReplaceBy,
  Sync,
  History,
  Recreate,
  Changes
};

/// As the option `mode` spells it.
std::string_view name_of(Mode mode);
/// The same, in quotes.
std::string show_mode(Mode mode);

struct TableOptions {
  /// Adds the options, and says that it has effects and can shard.
  static void declare(Description& description, const char* table_help, bool has_schemas = true);

  /// Throws a mistake where the options contradict each other. A component's check() can simply call this.
  static TableOptions read(const Options& options);
  /// The same once the input is known: one of many tables brings its primary key.
  static TableOptions read(const Options& options, const DestinationSetup& setup);

  std::string table;
  Mode mode = Mode::Append;
  TextList key;  // As the user spelt it, like the next two.
  std::optional<std::string> newer;
  std::optional<std::string> delete_when;
  bool keeps_on_null = false;
  bool add_columns = false;
  bool allow_empty = false;
  bool widens = false;
  bool creates_schema = false;
  bool notes_appending = false;
  bool follows_root =
      false;              // It appends a child table's rows, and the mode of their root deletes the old ones.
  std::string time_zone;  // Of times that have none. Empty unless the database declares that option.

  bool needs_key() const { return mode != Mode::Append && mode != Mode::Replace && mode != Mode::Recreate; }
  /// Whether no two rows of the table have one key, so that a new table gets a unique index on it.
  bool has_unique_key() const { return mode != Mode::ReplaceBy && mode != Mode::History; }
  bool deletes_by_keys() const { return mode == Mode::Sync || mode == Mode::ReplaceBy; }
  bool may_alter_table() const { return add_columns || widens || mode == Mode::Recreate; }
  /// Whether the table ends with no rows but those of this load.
  bool drops_rows() const { return mode == Mode::Replace || mode == Mode::Recreate || mode == Mode::Sync; }

  /// Throws where a load with no rows would leave the table empty, and that is not allowed.
  void check_may_write_nothing() const;
};

}  // namespace weir::tables
