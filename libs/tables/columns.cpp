#include "tables/columns.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "tables/names.hpp"

namespace weir::tables {
namespace {

using Matches = std::vector<std::optional<std::size_t>>;

/// Matches the columns that are still unmatched, where `spell` makes just one free name equal to theirs.
template <class Spell>
void match_by(Spell spell, const Schema& stream, std::span<const std::string> existing, Matches& matches) {
  std::vector<bool> claimed(existing.size());
  for (const auto& match : matches) {
    if (match) claimed[*match] = true;
  }
  std::unordered_multimap<std::string, std::size_t> free;
  for (std::size_t i = 0; i < existing.size(); ++i) {
    if (!claimed[i]) free.emplace(spell(existing[i]), i);
  }
  for (std::size_t i = 0; i < stream.size(); ++i) {
    const std::string name = spell(stream[i].name);
    if (matches[i] || free.count(name) != 1) continue;
    matches[i] = free.extract(name).mapped();
  }
}

Error lacks_columns(const TableOptions& options, const TextList& missing,
                    std::span<const std::string> existing) {
  const bool one = missing.size() == 1;
  return failure(fmt::format("the table {} has no column{} {}", quote(options.table), one ? "" : "s",
                             show_names(missing)))
      .with_hint(fmt::format("{}\nto add {}, set \"new_columns\" to \"add\"",
                             suggest(missing.front(), {existing.begin(), existing.end()}),
                             one ? "this one" : "these"));
}

}  // namespace

std::vector<std::size_t> key_columns(const TableOptions& options, const Schema& stream) {
  std::vector<std::size_t> columns;
  if (stream.empty()) return columns;
  for (const auto& name : options.key) {
    const std::size_t column = for_option("key", [&] { return field_index(stream, name); });
    if (std::find(columns.begin(), columns.end(), column) != columns.end()) {
      throw mistake("the key names " + quote(name) + " twice").in_option("key");
    }
    columns.push_back(column);
  }
  return columns;
}

Matches match_columns(const TableOptions& options, const Schema& stream,
                      std::span<const std::string> existing) {
  Matches matches(stream.size());
  match_by([](const std::string& name) { return name; }, stream, existing, matches);
  match_by(fold_case, stream, existing, matches);
  TextList missing;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    if (!matches[i]) missing.push_back(stream[i].name);
  }
  if (!missing.empty() && !options.add_columns) throw lacks_columns(options, missing, existing);
  return matches;
}

void check_width(std::size_t columns, std::string_view product, std::size_t most) {
  if (columns <= most) return;
  throw failure(fmt::format("the table would have {} columns, and {} allows {}", columns, product, most))
      .with_hint("a \"select\" or \"drop\" step above this one leaves some out");
}

std::string fold_case(std::string_view name) {
  std::string folded(name);
  for (char& c : folded) c = ascii_lower(c);
  return folded;
}

void check_names_differ(const Schema& schema, std::string_view product) {
  std::unordered_map<std::string, const std::string*> seen;
  for (const auto& field : schema) {
    const auto [first, is_new] = seen.emplace(fold_case(field.name), &field.name);
    if (is_new) continue;
    throw mistake(fmt::format("{} can't tell the columns {} and {} apart, since it ignores letter case",
                              product, quote(*first->second), quote(field.name)))
        .with_hint("a \"rename\" step above this one gives one of them another name");
  }
}

}  // namespace weir::tables
