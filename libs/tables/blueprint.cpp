#include "tables/blueprint.hpp"

#include <fmt/core.h>

#include <map>

#include "tables/default_value.hpp"
#include "tables/key_maker.hpp"
#include "text/pieces.hpp"

namespace weir::tables {
namespace {

bool has_name(const TextList& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool are_same_columns(const TextList& a, const TextList& b) { return std::ranges::is_permutation(a, b); }

class Draughtsman {
 public:
  Draughtsman(Database& database, const TableOptions& options, const Schema& stream, TableFacts facts)
      : database_(database),
        maker_(database.key_maker()),
        options_(options),
        stream_(stream),
        facts_(std::move(facts)) {}

  Blueprint draw(std::span<const std::size_t> key) {
    for (const std::size_t column : key) key_.push_back(stream_[column].name);
    keep_what_holds();
    TextList parts;
    for (const auto& field : stream_) parts.push_back(column_of(field));
    add_keys(parts);
    made_.body = joined(parts, ", ");
    return std::move(made_);
  }

 private:
  void keep_what_holds() {
    if (!maker_) facts_ = {};
    const TextList stored = names_of(stream_);
    const auto is_stored = [&](const TextList& columns) {
      return !columns.empty() &&
             std::ranges::all_of(columns, [&](const auto& name) { return has_name(stored, name); });
    };
    std::erase_if(facts_.indexes, [&](const IndexFacts& index) { return !is_stored(index.columns); });
    const bool keeps_versions = options_.mode == Mode::History;
    if (keeps_versions || !is_stored(facts_.primary_key)) facts_.primary_key.clear();
    if (keeps_versions) {
      for (auto& index : facts_.indexes) index.is_unique = false;
      for (auto& column : facts_.columns) column.identity.reset();
    }
    // The mode's key gets a constraint of its own, unless it is the primary key.
    std::erase_if(facts_.indexes, [&](const IndexFacts& index) {
      return index.is_unique && are_same_columns(index.columns, key_);
    });
    if (are_same_columns(key_, facts_.primary_key)) key_.clear();
    for (const auto& column : facts_.columns) columns_.emplace(column.name, &column);
  }

  /// How many columns the widest key that has this one has.
  std::size_t key_width(const std::string& name) const {
    std::size_t width = 0;
    const auto consider = [&](const TextList& columns) {
      if (has_name(columns, name)) width = std::max(width, columns.size());
    };
    consider(key_);
    consider(facts_.primary_key);
    for (const auto& index : facts_.indexes) {
      if (index.is_unique) consider(index.columns);
    }
    for (const auto& reference : facts_.references) consider(reference.columns);
    return width;
  }

  std::optional<std::string> own_declaration(const ColumnFacts& column) {
    if (column.declaration.empty()) return std::nullopt;
    if (facts_.product != database_.dialect().product) {
      if (column.declaration.find(collate_words) != std::string::npos) leave("collations", column.name);
      return std::nullopt;
    }
    auto own = maker_->own_declaration(column);
    if (!own) leave("the types of", column.name);
    return own;
  }

  std::string column_of(const Field& field) {
    const auto found = columns_.find(field.name);
    const ColumnFacts known = found == columns_.end() ? ColumnFacts() : *found->second;
    const auto own = own_declaration(known);
    Numbering column{own ? *own : plain_declaration(field)};
    if (known.identity) number(field, *known.identity, column);

    // Only SQLite lets a primary key be null, and its own tables stay as they were.
    const bool is_in_key = has_name(key_, field.name) || (has_name(facts_.primary_key, field.name) && !own);
    std::string sql = column_sql(field.name, column.declaration);
    if (known.is_not_null || is_in_key) sql += " NOT NULL";
    if (!column.words.empty()) sql += " " + column.words;
    if (!known.default_value) return sql;
    const auto value = default_sql(*maker_, *known.default_value, field.type, own.has_value());
    if (!value) {
      leave("defaults", field.name);
      return sql;
    }
    return sql + " DEFAULT " + (maker_->wraps_default(column.declaration) ? "(" + *value + ")" : *value);
  }

  std::string plain_declaration(const Field& field) {
    const std::size_t width = key_width(field.name);
    return width > 0 ? database_.declaration_in_key(field.type, width) : database_.declaration_of(field.type);
  }

  void number(const Field& field, const Identity& identity, Numbering& column) {
    const bool is_whole_key = facts_.primary_key == TextList{field.name};
    // MySQL's unsigned bigint is read as a decimal.
    const bool is_integer = field.type.kind() == Kind::Int || facts_.product == database_.dialect().product;
    const bool can_number = is_integer && !has_numbering_;
    const auto numbering =
        can_number ? maker_->numbering(identity, column.declaration, is_whole_key) : std::nullopt;
    if (!numbering) {
      leave("the numbering of", field.name);
      return;
    }
    column = *numbering;
    has_numbering_ = true;
    in_key_ = numbering->in_key;
    if (identity.next) made_.next_number = {field.name, *identity.next};
  }

  void add_keys(TextList& parts) {
    using Early = KeyMaker::Early;
    // Rows that no database has held to their keys may break them, and must be refused one by one.
    const Early early = maker_ && !facts_.product.empty() ? maker_->early() : Early::UniqueKeys;
    const TextList& primary = facts_.primary_key;
    if (early == Early::Nothing && !options_.needs_key()) {
      made_.late_primary_key = primary;
    } else if (!primary.empty()) {
      parts.push_back(fmt::format("PRIMARY KEY ({}{})", sql_names(primary), in_key_));
    }
    if (!key_.empty()) {
      const std::string constraint = primary.empty() ? database_.dialect().key_constraint : "UNIQUE";
      parts.push_back(fmt::format("{} ({})", constraint, sql_names(key_)));
    }
    for (const auto& index : facts_.indexes) {
      const bool is_early =
          early == Early::UniqueKeys || (early == Early::Constraints && index.is_constraint);
      if (index.is_unique && is_early) {
        parts.push_back(fmt::format("UNIQUE ({})", sql_names(index.columns)));
      } else {
        made_.late_indexes.push_back(index);
      }
    }
  }

  void leave(const char* kind, const std::string& column) { made_.left.add(kind, column, options_.table); }

  Database& database_;
  KeyMaker* maker_;
  const TableOptions& options_;
  const Schema& stream_;
  TableFacts facts_;
  std::map<std::string, const ColumnFacts*> columns_;
  TextList key_;
  bool has_numbering_ = false;
  std::string in_key_;
  Blueprint made_;
};

}  // namespace

Blueprint draw_table(Database& database, const TableOptions& options, const Schema& stream,
                     std::span<const std::size_t> key, const TableFacts& facts) {
  return Draughtsman(database, options, stream, facts).draw(key);
}

TableFacts with_names(TableFacts facts, const Schema& input, const Schema& renamed) {
  for (std::size_t i = 0; i < input.size(); ++i) {
    const std::string& before = input[i].name;
    const std::string& now = renamed[i].name;
    if (before == now) continue;
    std::ranges::replace(facts.primary_key, before, now);
    for (auto& index : facts.indexes) std::ranges::replace(index.columns, before, now);
    for (auto& key : facts.references) std::ranges::replace(key.columns, before, now);
    auto column = std::ranges::find(facts.columns, before, &ColumnFacts::name);
    if (column == facts.columns.end()) column = facts.columns.emplace(column);
    if (column->first_name.empty()) column->first_name = before;
    column->name = now;
  }
  return facts;
}

}  // namespace weir::tables
