#include "rows/sort.hpp"

#include "chunks/needed.hpp"
#include "text/pieces.hpp"

namespace weir::rows {
namespace {

/// Takes a last word, in any letter case, and the spaces before it.
bool take_last_word(std::string_view& text, std::string_view word) {
  const std::size_t space = text.rfind(' ');
  if (space == std::string_view::npos || !equal_ignoring_case(text.substr(space + 1), word)) return false;
  text = trimmed(text.substr(0, space), " ");
  return true;
}

bool take_last_words(std::string_view& text, std::string_view first, std::string_view second) {
  std::string_view rest = text;
  if (!take_last_word(rest, second) || !take_last_word(rest, first)) return false;
  text = rest;
  return true;
}

}  // namespace

Description Sort::describe() {
  return Description("sort",
                     "Puts the rows in order.\n"
                     "Equal rows keep their order, text goes by code point, and nulls are last.")
      .option<TextList>("by", "Columns, each perhaps followed by `desc`, and by `nulls first`.")
      .example(R"({"by": ["country", "total desc"]})")
      .no_repeats()
      .spills();
}

void Sort::check(const Options& options, Services /*services*/) {
  if (options.get<TextList>("by").empty()) throw mistake("there is no column to sort by").in_option("by");
}

/// A column's whole name wins over words that it may end with.
Sort::Key Sort::key_in(std::string_view text, const Schema& schema) {
  if (const auto column = find_field(schema, text)) return {*column, {}};
  Direction direction;
  text = trimmed(text, " ");
  direction.has_nulls_first = take_last_words(text, "nulls", "first");
  if (!direction.has_nulls_first) take_last_words(text, "nulls", "last");
  direction.is_descending = take_last_word(text, "desc");
  if (!direction.is_descending) take_last_word(text, "asc");
  const bool is_quoted =
      text.size() > 1 && text.starts_with('"') && text.ends_with('"') && !find_field(schema, text);
  return {field_index(schema, is_quoted ? text.substr(1, text.size() - 2) : text), direction};
}

Sort::Sort(const Options& options, Setup& setup)
    : schema_(setup.input_schema()), layout_(schema_), sorter_(setup.services(), setup.services().memory()) {
  for (const std::string& text : options.get<TextList>("by"))
    keys_.push_back(for_option("by", [&] { return key_in(text, schema_); }));
}

void Sort::needs(std::span<const Needs> outputs, Needs& input) {
  layout_ = {schema_, outputs.front()};
  raise_to(input, outputs.front());
  for (const Key& key : keys_) input[key.column].raise(Use::Used);
}

void Sort::reduce(const Chunk& chunk, TransformOutput& out) {
  Buffer records;
  records.room(2 * weight(chunk));
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    const auto write_key = [&] {
      for (const Key& key : keys_) append_order_key(records, chunk[key.column], row, key.direction);
    };
    spill::append_record(records, write_key, [&] { layout_.append(records, chunk, row); });
  }
  out.emit(records_chunk(std::move(records)), {});
}

}  // namespace weir::rows
