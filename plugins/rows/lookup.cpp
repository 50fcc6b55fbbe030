#include "rows/lookup.hpp"

#include <fmt/core.h>

#include "chunks/field_finder.hpp"
#include "chunks/losses.hpp"
#include "chunks/needed.hpp"
#include "convert/convert.hpp"
#include "expressions/exact_values.hpp"
#include "expressions/numbers.hpp"
#include "text/value_text.hpp"

namespace weir::rows {
namespace {

/// About the most that the copies of the table's values may take in one chunk.
constexpr std::uint64_t max_chunk_bytes = std::uint64_t{4} << 20;

const Schema& table_schema(Setup& setup) {
  const auto& sides = setup.side_inputs();
  if (sides.size() == 1 && sides.front().name == "table") return sides.front().schema;
  throw mistake("lookup takes one side input, named \"table\"")
      .with_hint("add \"with\": {\"table\": \"STEP ID\"}")
      .in_option("with");
}

Type key_type(const Field& input, const Field& table) {
  check_fit_for_key(input);
  check_fit_for_key(table);
  if (auto exact = expressions::exact_meeting_type(input.type, table.type)) return *exact;
  if (auto common = common_type(input.type, table.type)) return *common;
  // The table's type, so that every one of its keys is kept and checked.
  if (expressions::is_number(input.type.kind()) && expressions::is_number(table.type.kind()))
    return table.type;
  throw mistake(fmt::format("the key {} is {}, but the table's {} is {}", quote(input.name),
                            input.type.to_string(), quote(table.name), table.type.to_string()))
      .with_hint("give both one type, with a \"cast\" step or a source's \"types\"");
}

/// Gives false for a key with a null in it, which equals nothing.
bool encode(const Chunk& keys, std::size_t row, Buffer& key) {
  key.clear();
  for (const auto& column : keys.columns) {
    if (column.is_null(row)) return false;
    append_key(key, column, row);
  }
  return true;
}

}  // namespace

Description Lookup::describe() {
  return Description("lookup",
                     "Adds the columns of a table's matching row, or nulls where none matches.\n"
                     "The table is the side input \"table\". A key that repeats in it is an "
                     "error, and a key with a null in it matches nothing.")
      .option<TextList>("on", "The columns that make up the key.")
      .optional<TextList>("table_on", "The table's names for those columns, where they differ.")
      .optional<std::string>("prefix", "What to put before the name of each added column.")
      .example(R"({"with": {"table": "products"}, "on": ["sku"]})")
      .no_repeats()
      .spills();
}

void Lookup::check(const Options& options, Services /*services*/) {
  const auto on = options.get<TextList>("on");
  if (on.empty()) throw mistake("the key has no column").in_option("on");
  if (options.find<TextList>("table_on").value_or(on).size() != on.size()) {
    throw mistake("\"table_on\" must name as many columns as \"on\"").in_option("table_on");
  }
}

Lookup::Lookup(const Options& options, Setup& setup)
    : input_width_(setup.input_schema().size()),
      table_schema_(table_schema(setup)),
      layout_(table_schema_),
      table_(setup.services(), setup.services().memory()) {
  const Schema& table = table_schema_;
  for_option("on", [&] { bind_key(options, setup.input_schema(), table); });
  setup.set_schema(bind_added(options.find<std::string>("prefix").value_or(""), setup.input_schema(), table));
}

void Lookup::bind_key(const Options& options, const Schema& input, const Schema& table) {
  const auto on = options.get<TextList>("on");
  input_key_.columns = FieldFinder(input).indices(on);
  // An empty file shows no columns. Nothing matches, and it has none to add.
  if (table.empty()) {
    for (const std::size_t column : input_key_.columns) input_key_.fields.push_back(input[column]);
    return;
  }
  try {
    table_key_.columns = FieldFinder(table).indices(options.find<TextList>("table_on").value_or(on));
  } catch (Error& error) {
    error.message += " in the table";
    if (!error.hint.empty()) error.hint += '\n';
    error.hint += "\"table_on\" gives the table's own names for the key";
    throw;
  }
  for (std::size_t i = 0; i < on.size(); ++i) {
    const Field& theirs = table[table_key_.columns[i]];
    table_key_.fields.push_back({theirs.name, key_type(input[input_key_.columns[i]], theirs)});
  }
  input_key_.fields = table_key_.fields;
}

Schema Lookup::bind_added(const std::string& prefix, const Schema& input, const Schema& table) {
  const FieldFinder taken(input);
  const auto& key = table_key_.columns;
  Schema schema = input;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (std::find(key.begin(), key.end(), i) != key.end()) continue;
    schema.push_back({prefix + table[i].name, table[i].type});
    if (taken.exact(schema.back().name)) {
      throw mistake("the table would add the column " + quote(schema.back().name) +
                    ", which the input has already")
          .with_hint("set \"prefix\", or rename or drop one of the two");
    }
    added_.push_back(i);
  }
  return schema;
}

std::optional<std::size_t> Lookup::origin_of(Outlet /*outlet*/, std::size_t column) const {
  return column < input_width_ ? std::optional(column) : std::nullopt;
}

void Lookup::needs(std::span<const Needs> outputs, Needs& input) {
  raise_to(input, outputs.front());
  for (const auto column : input_key_.columns) input[column].raise(Use::Used);
  Needs of_table = needs_of(table_schema_, Use::None);
  for (std::size_t i = 0; i < added_.size(); ++i) of_table[added_[i]] = outputs.front()[input.size() + i];
  layout_ = {table_schema_, of_table};
}

Chunk Lookup::Key::of(const Chunk& chunk) const {
  Chunk keys{chunk.rows, {}};
  std::vector<Misfit> unmatched;
  for (std::size_t i = 0; i < columns.size(); ++i)
    keys.columns.push_back(convert(chunk[columns[i]], fields[i].type, unmatched));
  return keys;
}

Error Lookup::repeated(const Chunk& keys, std::size_t row) const {
  std::string key;
  for (std::size_t i = 0; i < keys.columns.size(); ++i) {
    key += fmt::format("{}{} = {}", i > 0 ? ", " : "", table_key_.fields[i].name, show_value(keys[i], row));
  }
  return failure("the key " + key + " is repeated in the table")
      .with_hint("a \"dedupe\" step keeps the first row of each key, and \"sql\" can join to them all");
}

void Lookup::side(std::size_t /*side*/, const Chunk& chunk, TransformOutput& /*out*/) {
  if (table_key_.columns.empty()) throw mistake("the table's rows have no columns").in_option("on");
  const Chunk keys = table_key_.of(chunk);
  Buffer key;
  Buffer values;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    if (!encode(keys, row, key)) continue;
    values.clear();
    layout_.append(values, chunk, row);
    if (!table_.insert(key.view(), values.view())) throw repeated(keys, row);
  }
}

Flow Lookup::process(const Chunk& chunk, TransformOutput& out) {
  const Chunk keys = input_key_.of(chunk);
  Buffer key;
  spill::RowGatherer matches(layout_);
  std::uint64_t bytes = 0;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    if (auto match = encode(keys, row, key) ? table_.find(key.view()) : std::nullopt) {
      bytes += match->size();
      matches.take(*match);
    } else {
      matches.add_nulls();
    }
    const bool is_last = row + 1 == chunk.rows;
    if (bytes < max_chunk_bytes && !is_last) continue;
    const std::size_t first = row + 1 - matches.rows();
    emit(chunk, first, matches.finish(), out);
    bytes = 0;
  }
  return Flow::GoOn;
}

void Lookup::emit(const Chunk& chunk, std::size_t first, const Chunk& matches, TransformOutput& out) const {
  Chunk result = chunk.slice(first, matches.rows);
  for (const std::size_t column : added_) result.columns.push_back(matches[column]);
  std::vector<std::uint32_t> parents(result.rows);
  std::iota(parents.begin(), parents.end(), static_cast<std::uint32_t>(first));
  out.emit(result, parents);
}

}  // namespace weir::rows
