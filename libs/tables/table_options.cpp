#include "tables/table_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tables/change_stream.hpp"

namespace weir::tables {
namespace {

/// In the order of Mode.
constexpr std::array<std::string_view, 9> mode_names{
    "append", "replace", "upsert", "insert_new", "replace_by", "sync", "history", "recreate", "changes"};

void refuse_outside_upsert(const char* option, Mode mode) {
  if (mode == Mode::Upsert) return;
  throw mistake(fmt::format("{} is for the mode \"upsert\", and this is {}", quote(option), show_mode(mode)))
      .in_option(option);
}

Error key_missing(Mode mode) {
  return mistake(show_mode(mode) + " needs a \"key\"")
      .in_option("mode")
      .with_hint("name the columns that identify a row, as in \"key\": [\"id\"]");
}

}  // namespace

std::string_view name_of(Mode mode) { return mode_names[static_cast<std::size_t>(mode)]; }

std::string show_mode(Mode mode) { return quote(name_of(mode)); }

void TableOptions::declare(Description& description, const char* table_help, bool has_schemas) {
  description.option<std::string>("table", table_help);
  if (has_schemas) description.qualified();
  description
      .option<std::string>(
          "mode",
          "What becomes of the table's rows. `append` keeps them. `replace` deletes them, and "
          "`recreate` the table's definition too. The others go by `key`: `upsert` updates the "
          "rows that match, `insert_new` leaves them, `replace_by` deletes them, `history` keeps "
          "them as old versions, and `sync` upserts and deletes the rows that the input lacks. `changes` "
          "applies those of `postgres_changes`.",
          "append")
      .choices({mode_names.begin(), mode_names.end()})
      .optional<TextList>(
          "key",
          "The columns that identify a row, or for `replace_by` a group of rows. `upsert`, "
          "`insert_new` and `sync` need a unique index on them, which a new table gets. A row "
          "with a null in its key is a bad row. With many tables, the default is each one's primary key.")
      .is_key()
      .optional<std::string>("newer",
                             "With `upsert`: a row changes the stored one only if its value in this "
                             "column is not less.")
      .option<std::string>("on_null", "With `upsert`: whether a null is stored, or leaves the stored value.",
                           "set")
      .choices({"set", "keep"})
      .optional<std::string>("delete_when",
                             "With `upsert`: a `bool` column, which is not stored. Where it is true, "
                             "the row with that key is deleted.")
      .option<std::string>("new_columns", "What to do about columns that an existing table lacks.", "fail")
      .choices({"fail", "add"})
      .option<bool>(
          "widen",
          "Changes a column's type where new values need it and no stored value changes: more digits "
          "or characters, `int` to `decimal`, `date` to `timestamp`.",
          "false")
      .option<bool>("create_schema",
                    "Creates the table's schema if it is missing, in a database that has schemas.", "false")
      .option<bool>("note_appending",
                    "Gives a note where `append` adds to a table that has rows. `copy` sets it "
                    "where no `mode` is given.",
                    "false")
      .option<bool>("allow_empty", "Lets `replace`, `recreate` and `sync` leave the table with no rows.",
                    "false")
      .has_effects()
      .shards();
}

TableOptions TableOptions::read(const Options& options) {
  TableOptions read;
  read.table = options.get<std::string>("table");
  const auto mode = options.get<std::string>("mode");
  read.mode = static_cast<Mode>(std::ranges::find(mode_names, mode) - mode_names.begin());
  read.key = options.find<TextList>("key").value_or(TextList());
  read.newer = options.find<std::string>("newer");
  read.delete_when = options.find<std::string>("delete_when");
  read.keeps_on_null = options.get<std::string>("on_null") == "keep";
  read.add_columns = options.get<std::string>("new_columns") == "add";
  read.allow_empty = options.get<bool>("allow_empty");
  read.widens = options.get<bool>("widen");
  read.creates_schema = options.get<bool>("create_schema");
  read.notes_appending = options.get<bool>("note_appending") && read.mode == Mode::Append;
  read.time_zone = options.find<std::string>("time_zone").value_or("");

  if (read.table.empty() || read.table.find('\0') != std::string::npos) {
    throw mistake(quote(read.table) + " can't name a table").in_option("table");
  }
  if (read.needs_key() && !options.has("key") && read.mode != Mode::Changes) throw key_missing(read.mode);
  if (read.newer) refuse_outside_upsert("newer", read.mode);
  if (read.delete_when) refuse_outside_upsert("delete_when", read.mode);
  if (read.keeps_on_null) refuse_outside_upsert("on_null", read.mode);
  return read;
}

TableOptions TableOptions::read(const Options& options, const DestinationSetup& setup) {
  TableOptions read = TableOptions::read(options);
  const TableFacts& facts = setup.facts;
  if (!read.needs_key() || !read.key.empty() || setup.input_schema().empty()) return read;
  read.key = facts.primary_key;
  if (!read.key.empty()) return read;
  const Schema& input = setup.input_schema();
  if (read.mode == Mode::Changes && input[ChangeColumns::in(input).old_key].type.is_untyped())
    return read;  // It has none.
  Error error = key_missing(read.mode);
  if (!facts.name.empty()) {
    error.message += fmt::format(", and no primary key comes with the table {}", quote(facts.name));
    error.hint += R"(; or leave the table out with "except")";
  }
  throw std::move(error);
}

void TableOptions::check_may_write_nothing() const {
  if (!drops_rows() || allow_empty) return;
  throw failure(fmt::format("there are no rows to write, so {} would leave the table {} empty",
                            show_mode(mode), quote(table)))
      .with_hint("if that is meant, set \"allow_empty\" to true");
}

}  // namespace weir::tables
