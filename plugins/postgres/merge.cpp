#include "postgres/merge.hpp"

#include <fmt/core.h>

#include "tables/clauses.hpp"

namespace weir::pg {
namespace {

constexpr int first_version_with_merge = 150000;

/// With these off, each staged row in turn is looked up in the key's index. Any other join would read the
/// whole table for each batch, and insert the rows in an order of its own.
constexpr std::array planning_settings{"enable_hashjoin", "enable_mergejoin", "enable_seqscan", "jit"};

}  // namespace

std::optional<Merge> Merge::of(PostgresDatabase& database, const PostgresTable& table,
                               const tables::Mapping& mapping, const Habits& habits,
                               const std::string& staging) {
  const Client client = database.client();
  const bool only_updates =
      mapping.action == tables::Action::Upsert && !mapping.updated.empty() && !mapping.newer;
  const bool rows_see_each_other = habits.has_triggers || habits.may_conflict || habits.refers_to_itself;
  if (!only_updates || rows_see_each_other || !table.relation().is_ordinary) return std::nullopt;
  if (PQserverVersion(client.get()) < first_version_with_merge || table.has_triggers()) return std::nullopt;
  // MERGE gives only the sum of its inserts and updates, and the statistics tell the two apart.
  if (!client.run("select current_setting('track_counts')::bool").is_true(0, 0)) return std::nullopt;

  Merge merge(database);
  for (const char* setting : planning_settings) {
    const std::string value = client.run(fmt::format("show {}", setting)).text(0, 0);
    merge.statement_ += fmt::format("set local {} = off;", setting);
    merge.restore_planning_ += fmt::format("set local {} = {};", setting, value);
  }
  const tables::Clauses row(table, mapping, "s");
  merge.statement_ += fmt::format(
      "merge into {} as t using {} as s on {} when matched then update set {} "
      "when not matched then insert ({}) overriding system value values ({})",
      table.own_rows, staging, row.same_key(), row.assignments(), tables::sql_names(mapping.columns),
      row.inserted());
  merge.count_inserted_ = fmt::format("select pg_stat_get_xact_tuples_inserted({})", table.relation().oid);
  return merge;
}

Changes Merge::operator()(std::size_t /*rows*/) const {
  const Client client = database_->client();
  const std::uint64_t before = client.run(count_inserted_).count(0, 0);
  const std::uint64_t written = client.run(statement_).changed();
  const std::uint64_t inserted = client.run(restore_planning_ + count_inserted_).count(0, 0) - before;
  return {.inserted = inserted, .updated = written - inserted};
}

}  // namespace weir::pg
