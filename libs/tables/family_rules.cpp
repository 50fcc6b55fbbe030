#include "tables/family_rules.hpp"

#include <fmt/core.h>

#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::tables {
namespace {

void check_suits_records(const TableOptions& options) {
  if (options.mode == Mode::ReplaceBy || options.mode == Mode::History) {
    throw mistake(
        show_mode(options.mode) +
        " keeps several rows for a key, so the children that \"normalize\" makes could not refer to one")
        .in_option("mode")
        .with_hint("\"upsert\" replaces a record with its children");
  }
  if (options.mode == Mode::Changes)
    throw mistake("\"normalize\" can't take changes apart").in_option("mode");
  if (options.widens) {
    throw mistake("\"widen\" can't change the tables that \"normalize\" makes")
        .in_option("widen")
        .with_hint("widen the column with ALTER TABLE, or make the tables anew with \"mode\": \"recreate\"");
  }
}

void check_same_key(const TableOptions& options, const TableFacts& facts, const Schema& input) {
  TextList named;
  for (const std::size_t column : key_columns(options, input)) named.push_back(input[column].name);
  if (named.empty() || named == facts.primary_key) return;
  throw mistake(fmt::format("the records' children refer to them by {}, so their key can't be {}",
                            show_names(facts.primary_key), show_names(named)))
      .in_option("key")
      .with_hint("give the \"key\" to the step \"normalize\"");
}

}  // namespace

Kinship kinship_of(const TableFacts& facts) {
  if (facts.root.empty() || facts.primary_key.empty()) return Kinship::None;
  return facts.references.empty() ? Kinship::Root : Kinship::Child;
}

TableOptions fit_for_family(TableOptions options, const TableFacts& facts, const Schema& input) {
  const Kinship kinship = kinship_of(facts);
  if (kinship == Kinship::None) return options;
  check_suits_records(options);
  if (kinship == Kinship::Root) check_same_key(options, facts, input);
  options.key = facts.primary_key;
  if (kinship == Kinship::Root) return options;
  options.follows_root = options.needs_key();
  if (options.follows_root) options.mode = Mode::Append;
  options.newer.reset();
  options.delete_when.reset();
  options.keeps_on_null = false;
  options.allow_empty = true;
  options.notes_appending = false;
  return options;
}

}  // namespace weir::tables
