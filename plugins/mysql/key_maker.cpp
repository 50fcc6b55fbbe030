#include "mysql/key_maker.hpp"

#include <fmt/core.h>

#include "mysql/declarations.hpp"
#include "mysql/script.hpp"
#include "mysql/table.hpp"
#include "tables/orphans.hpp"
#include "text/pieces.hpp"

namespace weir::my {
namespace {

/// For the definer, whose sql_mode is known. A constant in hex would be kept as an expression.
std::string in_quotes(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += c;
    quoted += c == '\0' ? std::string_view("\\0") : std::string_view(&c, 1);
  }
  return quoted + "'";
}

/// Spelt anew from its parts, since the text comes from a plugin.
std::optional<std::string> respelt_type(const ColumnType& type, const Server& server) {
  const std::string word = type.name.substr(0, type.name.find_first_of("( "));
  if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz46") != std::string::npos) return std::nullopt;
  if (type.family == Family::Other && !server.is_mariadb) return std::nullopt;
  TextList arguments;
  for (const auto& member : type.members) arguments.push_back(in_quotes(member));
  if (type.size) arguments.push_back(std::to_string(*type.size));
  if (type.scale) arguments.push_back(std::to_string(*type.scale));
  std::string sql = arguments.empty() ? word : fmt::format("{}({})", word, joined(arguments, ","));
  if (type.is_unsigned && type.family != Family::Bit) sql += " unsigned";
  if (type.name.ends_with(" zerofill")) sql += " zerofill";
  return sql;
}

const CatalogColumn& column_of(const tables::Table& table, const std::string& name) {
  const auto& columns = static_cast<const MySqlTable&>(table).details();
  return *std::ranges::find(columns, name, &CatalogColumn::name);
}

bool can_refer(const CatalogColumn& child, const CatalogColumn& parent) {
  const ColumnType& own = child.type;
  const ColumnType& other = parent.type;
  if (own.is_long() || other.is_long() || child.collation != parent.collation) return false;
  if (own.is_text() && other.is_text()) return true;
  return own.family == other.family && own.bits == other.bits && own.is_unsigned == other.is_unsigned;
}

bool can_have(const tables::Reference& reference) {
  const ReferenceFacts& key = reference.key;
  if (key.on_delete == "SET DEFAULT" || key.on_update == "SET DEFAULT") return false;
  const bool sets_null = key.on_delete == "SET NULL" || key.on_update == "SET NULL";
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    const CatalogColumn& column = column_of(*reference.child, key.columns[i]);
    if (sets_null && !column.is_nullable) return false;
    if (!can_refer(column, column_of(*reference.parent, key.parent_columns[i]))) return false;
  }
  return true;
}

}  // namespace

bool MySqlKeyMaker::has_collation(const std::string& name) {
  if (std::ranges::find(known_collations_, name) != known_collations_.end()) return true;
  const bool exists = database_.catalog().has_collation(name);
  if (exists) known_collations_.push_back(name);
  return exists;
}

std::optional<std::string> MySqlKeyMaker::own_declaration(const ColumnFacts& column) {
  const std::string& whole = column.declaration;
  // An enum's member may have those words too, but then a parenthesis follows.
  const std::size_t end = whole.ends_with(')') ? std::string::npos : whole.rfind(tables::collate_words);
  auto type = respelt_type(ColumnType::parse(whole.substr(0, end)), database_.server());
  if (!type || end == std::string::npos) return type;
  const std::string collation = whole.substr(end + tables::collate_words.size());
  if (!has_collation(collation)) return std::nullopt;
  return *type + " collate " + tables::sql_name(collation);
}

std::string MySqlKeyMaker::literal(Kind kind, const std::string& value) {
  if (kind == Kind::TimestampTz) return in_quotes(without_utc_mark(value));
  return kind == Kind::Text ? in_quotes(value) : KeyMaker::literal(kind, value);
}

bool MySqlKeyMaker::wraps_default(const std::string& declaration) const {
  return !database_.server().is_mariadb && ColumnType::parse(declaration).is_long();
}

std::optional<tables::Numbering> MySqlKeyMaker::numbering(const Identity& identity,
                                                          const std::string& declaration, bool is_whole_key) {
  if (!is_whole_key || identity.step != 1) return std::nullopt;
  return tables::Numbering{declaration, "auto_increment"};
}

void MySqlKeyMaker::set_next(const tables::Table& table, const std::string& /*column*/, std::int64_t next) {
  if (next > 1) database_.alter(fmt::format("alter table {} auto_increment = {}", table.sql, next), {});
}

bool MySqlKeyMaker::add_index(const tables::Table& table, const IndexFacts& index) {
  constexpr std::size_t most_columns = 16;
  if (index.columns.size() > most_columns) return false;
  for (const auto& name : index.columns) {
    if (column_of(table, name).type.family == Family::Json) return false;
  }
  const auto& own = static_cast<const MySqlTable&>(table);
  const auto taken = database_.catalog().indexes(own.relation().name);
  const auto has_its_name = [&](const CatalogIndex& other) {
    return equal_ignoring_case(other.name, index.name);
  };
  const bool keeps_name = !index.name.empty() && index.name.size() <= name_limit.most &&
                          std::ranges::none_of(taken, has_its_name);
  const std::string parts = fits_index(index.columns, own.details())
                                ? tables::index_columns(index)
                                : index_parts(index.columns, own.details());
  database_.definer().alter_after_commit(
      table.user_sql,
      fmt::format("add index {} ({})", keeps_name ? tables::sql_name(index.name) : "", parts));
  return true;
}

// A key's name must be unique in the whole database, so the server chooses it.
std::vector<std::size_t> MySqlKeyMaker::add_references(std::span<const tables::Reference> references) {
  std::vector<std::size_t> not_made;
  for (std::size_t i = 0; i < references.size(); ++i) {
    tables::Reference reference = references[i];
    if (!can_have(reference)) {
      not_made.push_back(i);
      continue;
    }
    tables::check_parents(database_, reference);
    reference.key.is_deferred = false;
    database_.definer().alter_after_commit(reference.child->user_sql,
                                           "add " + reference.clause(reference.parent->user_sql));
  }
  return not_made;
}

// The server waives all keys or none.
void MySqlKeyMaker::waive(const tables::Table& child, std::span<const tables::ForeignKey> /*keys*/) {
  if (std::ranges::find(unchecked_, child.sql) == unchecked_.end()) unchecked_.push_back(child.sql);
  database_.rows().run("set foreign_key_checks = 0");
}

void MySqlKeyMaker::enforce() { database_.rows().run("set foreign_key_checks = 1"); }

void MySqlKeyMaker::check_waived() {
  const TextList unchecked = std::exchange(unchecked_, {});
  const auto was_unchecked = [&](const std::string& table) {
    return std::ranges::find(unchecked, table) != unchecked.end();
  };
  for (const auto& [parent, key] : database_.foreign_keys()) {
    if (was_unchecked(key.child_sql) || was_unchecked(parent)) tables::check_parents(database_, key, parent);
  }
}

}  // namespace weir::my
