#include "rows/dedupe.hpp"

#include "chunks/field_finder.hpp"
#include "chunks/losses.hpp"
#include "chunks/needed.hpp"
#include "keys/order_key.hpp"

namespace weir::rows {

Description Dedupe::describe() {
  return Description("dedupe",
                     "Keeps the first or the last row of each key.\n"
                     "Nulls equal each other, and the rows that are kept stay in their order.")
      .optional<TextList>("key", "The columns that make up the key; by default, all of them.")
      .option<std::string>(
          "keep", "Which row of a key to keep. The last ones come only once the input has ended.", "first")
      .choices({"first", "last"})
      .spills()
      .example(R"({"key": ["order_id"]})")
      .no_repeats();
}

void Dedupe::check(const Options& options, Services /*services*/) {
  if (options.find<TextList>("key") == TextList()) {
    throw mistake("the key has no column").with_hint("leave it out to compare whole rows").in_option("key");
  }
}

Dedupe::Dedupe(const Options& options, Setup& setup)
    : schema_(setup.input_schema()),
      keeps_last_(options.get<std::string>("keep") == "last"),
      wanted_(needs_of(schema_, Use::Used)),
      seen_(setup.services(), setup.services().memory()),
      layout_(schema_),
      by_key_(setup.services(), setup.services().memory() / 2),
      by_number_(setup.services(), setup.services().memory() / 2) {
  const Schema& schema = setup.input_schema();
  const TextList key = options.find<TextList>("key").value_or(names_of(schema));
  key_columns_ = for_option("key", [&] { return FieldFinder(schema).indices(key); });
  if (!options.has("key")) return;
  for (const std::size_t column : key_columns_) check_fit_for_key(schema[column]);
}

void Dedupe::needs(std::span<const Needs> outputs, Needs& input) {
  wanted_ = outputs.front();
  layout_ = {schema_, wanted_};
  raise_to(input, wanted_);
  for (const auto column : key_columns_) input[column].raise(Use::Used);
}

void Dedupe::append_key_of(Buffer& key, const Chunk& chunk, std::size_t row) const {
  for (const auto column : key_columns_) append_key(key, chunk[column], row);
}

Flow Dedupe::process(const Chunk& chunk, TransformOutput& out) {
  if (keeps_last_) return GatheringTransform::process(chunk, out);
  std::vector<std::uint32_t> firsts;
  Buffer key;
  for (std::uint32_t row = 0; row < chunk.rows; ++row) {
    key.clear();
    append_key_of(key, chunk, row);
    const bool is_new = seen_.insert(key.view());
    if (is_new) firsts.push_back(row);
  }
  out.emit(take(only_needed(chunk, wanted_), firsts), firsts);
  return Flow::GoOn;
}

std::optional<Schema> Dedupe::partial_schema() const {
  return keeps_last_ ? std::optional(records_schema()) : std::nullopt;
}

void Dedupe::reduce(const Chunk& chunk, TransformOutput& out) {
  Buffer records;
  for (std::size_t row = 0; row < chunk.rows; ++row)
    spill::append_record(
        records, [&] { append_key_of(records, chunk, row); }, [&] { layout_.append(records, chunk, row); });
  out.emit(records_chunk(std::move(records)), {});
}

/// Only here are the rows' numbers known.
void Dedupe::merge(const Chunk& partial) {
  Buffer numbered;
  for (std::string_view rest = partial[0].all_bytes(); !rest.empty(); ++rows_) {
    const spill::Record row = spill::Record::at(rest.data());
    const auto write_value = [&] {
      spill::append_record(
          numbered, [&] { append_in_order(numbered, rows_); }, [&] { numbered.append(row.value); });
    };
    spill::append_record(numbered, [&] { numbered.append(row.key); }, write_value);
    rest.remove_prefix(row.bytes().size());
  }
  by_key_.add(numbered.view());
}

void Dedupe::find_last_rows() {
  std::string key;
  std::string last;
  while (const auto record = by_key_.next()) {
    if (record->key != key) {
      by_number_.add(last);
      key = record->key;
    }
    last = record->value;
  }
  if (!last.empty()) by_number_.add(last);
}

std::unique_ptr<OutputPiece> Dedupe::next_piece() {
  find_last_rows();
  return next_sorted_piece(by_number_, layout_);
}

}  // namespace weir::rows
