// Facts to and from a schema's metadata. abi/tables.h gives the form.
#pragma once

#include <weir/abi/tables.h>

#include <weir/arrow.hpp>
#include <weir/facts.hpp>

namespace weir::detail {

using FactWords = std::vector<std::string>;

inline std::string flag_word(bool is_set) { return is_set ? "true" : ""; }

WEIR_APART FactWords words_then(FactWords first, const FactWords& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

WEIR_APART void add_column_words(const ColumnFacts& column, std::vector<FactWords>& all) {
  const std::string& name = column.name;
  all.push_back(words_then(
      {"column", name, column.first_name, flag_word(column.is_not_null), column.declaration}, column.labels));
  if (column.is_sometimes_absent) all.push_back({"absent", name});
  if (column.default_value) all.push_back({"default", name, *column.default_value});
  if (!column.identity) return;
  const auto& [next, step, is_always_generated] = *column.identity;
  all.push_back({"identity", name, next ? std::to_string(*next) : "", std::to_string(step),
                 flag_word(is_always_generated)});
}

WEIR_APART std::vector<FactWords> words_of_facts(const TableFacts& facts) {
  std::vector<FactWords> all;
  const bool is_known = !facts.name.empty() || !facts.schema.empty() || !facts.product.empty();
  if (is_known) all.push_back({"table", facts.name, facts.group, facts.schema, facts.product});
  if (!facts.root.empty()) all.push_back({"root", facts.root});
  if (!facts.primary_key.empty()) all.push_back(words_then({"primary_key"}, facts.primary_key));
  for (const auto& index : facts.indexes) {
    all.push_back({"index", index.name, flag_word(index.is_unique), flag_word(index.is_constraint)});
    for (std::size_t i = 0; i < index.columns.size(); ++i) {
      all.back().push_back(index.columns[i]);
      all.back().push_back(flag_word(i < index.is_descending.size() && index.is_descending[i]));
    }
  }
  for (const auto& key : facts.references) {
    if (key.columns.size() != key.parent_columns.size()) throw bug("a reference's columns are not in pairs");
    all.push_back(
        {"reference", key.name, key.parent, key.on_delete, key.on_update, flag_word(key.is_deferred)});
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      all.back().push_back(key.columns[i]);
      all.back().push_back(key.parent_columns[i]);
    }
  }
  for (const auto& column : facts.columns) add_column_words(column, all);
  return all;
}

/// Gives a fact's words in turn, and empty ones after the last.
class FactReader {
 public:
  explicit FactReader(std::string_view words) : left_(words) {}

  bool has_more() const { return !left_.empty(); }
  WEIR_APART std::string word() {
    std::string next(left_.substr(0, left_.find('\0')));
    left_.remove_prefix(std::min(next.size() + 1, left_.size()));
    return next;
  }
  bool flag() { return word() == "true"; }
  WEIR_APART std::optional<std::int64_t> number() {
    const std::string text = word();
    std::int64_t value = 0;
    const bool is_number = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
    return is_number ? std::optional(value) : std::nullopt;
  }
  WEIR_APART FactWords rest() {
    FactWords words;
    while (has_more()) words.push_back(word());
    return words;
  }

 private:
  std::string_view left_;
};

WEIR_APART IndexFacts read_index(FactReader& in) {
  IndexFacts index;
  index.name = in.word();
  index.is_unique = in.flag();
  index.is_constraint = in.flag();
  while (in.has_more()) {
    index.columns.push_back(in.word());
    index.is_descending.push_back(in.flag());
  }
  return index;
}

WEIR_APART ReferenceFacts read_reference(FactReader& in) {
  ReferenceFacts key;
  key.name = in.word();
  key.parent = in.word();
  key.on_delete = in.word();
  key.on_update = in.word();
  key.is_deferred = in.flag();
  while (in.has_more()) {
    key.columns.push_back(in.word());
    key.parent_columns.push_back(in.word());
  }
  return key;
}

// The items of a braced list are evaluated in order.
WEIR_APART void read_fact(FactReader in, TableFacts& facts) {
  const std::string kind = in.word();
  if (kind == "table") {
    for (auto* text : {&facts.name, &facts.group, &facts.schema, &facts.product}) *text = in.word();
  } else if (kind == "root") {
    facts.root = in.word();
  } else if (kind == "primary_key") {
    facts.primary_key = in.rest();
  } else if (kind == "index") {
    facts.indexes.push_back(read_index(in));
  } else if (kind == "reference") {
    facts.references.push_back(read_reference(in));
  } else if (kind == "column") {
    facts.columns.push_back({in.word(), in.word(), in.flag(), in.word(), in.rest(), {}, {}});
  } else if (!facts.columns.empty()) {
    ColumnFacts& column = facts.columns.back();
    if (in.word() != column.name) return;
    if (kind == "absent") column.is_sometimes_absent = true;
    if (kind == "default") column.default_value = in.word();
    if (kind == "identity") column.identity = Identity{in.number(), in.number().value_or(1), in.flag()};
  }
}

WEIR_APART std::string facts_metadata(const TableFacts& facts) {
  const std::vector<FactWords> all = words_of_facts(facts);
  if (all.empty()) return {};
  Buffer out;
  out.push(static_cast<std::int32_t>(all.size()));
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string value;
    for (const auto& word : all[i]) {
      if (word.find('\0') != std::string::npos) throw bug("a fact of a table holds a NUL");
      value.append(word).push_back('\0');
    }
    const std::string entry = one_metadata_entry(WEIR_KEY_FACT + std::to_string(i), value);
    out.append(std::string_view(entry).substr(sizeof(std::int32_t)));
  }
  return std::string(out.view());
}

}  // namespace weir::detail

namespace weir {

WEIR_APART Owned<ArrowSchema> export_schema(const Schema& schema, const TableFacts& facts) {
  return detail::export_field("", Type::structure(schema), detail::facts_metadata(facts));
}

WEIR_APART TableFacts import_facts(const ArrowSchema& schema) {
  TableFacts facts;
  for (const auto& [key, value] : detail::metadata_entries(schema.metadata)) {
    if (key.starts_with(WEIR_KEY_FACT)) detail::read_fact(detail::FactReader(value), facts);
  }
  return facts;
}

}  // namespace weir
