#include "postgres/upsert.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tables/names.hpp"

namespace weir::pg {
namespace {

using Names = std::vector<std::string>;

/// `"a" = new."a"` for each name, with `prefix` before it.
std::string equations(const Names& names, std::string_view prefix, std::string_view separator) {
  Names parts;
  for (const auto& name : names)
    parts.push_back(fmt::format("{0}{1} = new.{1}", prefix, tables::sql_name(name)));
  return fmt::to_string(fmt::join(parts, separator));
}

std::string insert_statement(const Target& target, const Names& key, const std::string& rows) {
  const std::string assignments = tables::upsert_assignments(target.names, key);
  return fmt::format("insert into {} as t ({}) overriding system value {} on conflict ({}) do {}",
                     target.table.sql, tables::sql_names(target.names), rows, tables::sql_names(key),
                     assignments.empty() ? "nothing" : "update set " + assignments);
}

// An INSERT checks its row before it looks for a conflict, and so would miss the columns that the stream
// lacks.
std::string trigger_body(const Target& target, const Names& key) {
  Names others;
  std::ranges::copy_if(target.names, std::back_inserter(others),
                       [&](const auto& name) { return std::ranges::find(key, name) == key.end(); });
  const std::string find =
      others.empty() ? "perform from " + target.table.sql + " as t"
                     : fmt::format("update {} as t set {}", target.table.sql, equations(others, "", ", "));
  return fmt::format(
      "#variable_conflict use_column\nbegin {} where {}; if not found then {}; end if; return new; end", find,
      equations(key, "t.", " and "), insert_statement(target, key, "values (new.*)"));
}

void require_unique_index(const Client& client, const Target& target, const Names& key,
                          const std::string& insert) {
  try {
    client.run("explain " + insert);
  } catch (const ServerError& error) {
    if (error.state != "42P10") throw;
    throw failure(fmt::format("the table {} has no unique index on {}, which \"upsert\" needs",
                              quote(target.table.name), tables::show_names(key)))
        .in_option("key")
        .with_hint(fmt::format("create unique index on {} ({})", target.table.sql, tables::sql_names(key)));
  }
}

}  // namespace

Routes prepare_upsert(const Client& client, const Target& target, std::span<const std::size_t> key,
                      const std::string& name) {
  Names key_names;
  for (const auto column : key) key_names.push_back(target.names[column]);
  drop_upsert(client, name);
  client.run(
      fmt::format("create temporary table {0} as select {1} from {2} with no data;"
                  "create temporary view {0}_rows as select * from pg_temp.{0};"
                  "create function pg_temp.{0}() returns trigger language plpgsql as {3};"
                  "create trigger upsert instead of insert on pg_temp.{0}_rows for each row execute function "
                  "pg_temp.{0}()",
                  name, tables::sql_names(target.names), target.table.sql,
                  client.literal(trigger_body(target, key_names))));
  const std::string insert = insert_statement(target, key_names, "select * from pg_temp." + name);
  require_unique_index(client, target, key_names, insert);
  return {{"pg_temp." + name + "_rows", name + "_rows"},
          Route{"pg_temp." + name, name, fmt::format("{}; truncate pg_temp.{};", insert, name)}};
}

// A lent connection would be told of each object that isn't there.
void drop_upsert(const Client& client, const std::string& name) {
  if (!client.run("select to_regclass($1) is not null", {{"pg_temp." + name}}).is_true(0, 0)) return;
  client.run(
      fmt::format("drop view pg_temp.{0}_rows; drop table pg_temp.{0}; drop function pg_temp.{0}()", name));
}

}  // namespace weir::pg
