#include "postgres/routes.hpp"

#include <fmt/core.h>

#include "postgres/habits.hpp"
#include "postgres/merge.hpp"
#include "tables/names.hpp"
#include "tables/staged_rows.hpp"
#include "tables/steps.hpp"

namespace weir::pg {
namespace {

using tables::Action;
using tables::Clauses;
using tables::Mapping;
using tables::sql_names;

/// The trigger keeps its plans. One that scans a table while that is small would go on scanning it as it
/// grows. The costs that forbid a scan would in turn have the server compile any that can't be avoided.
constexpr const char* planning = "set enable_seqscan = off set jit = off";

// The trigger counts in settings, which cost little, and go back with a savepoint.
constexpr const char* zero_counts =
    "set local weir.inserted = 0; set local weir.updated = 0; set local weir.deleted = 0;";
constexpr const char* read_counts =
    "select current_setting('weir.inserted'), current_setting('weir.updated'), "
    "current_setting('weir.deleted')";

std::string count_rows(tables::Tally tally) {
  if (!tally) return "";
  const char* name = "deleted";
  if (tally == &Changes::inserted) name = "inserted";
  if (tally == &Changes::updated) name = "updated";
  return fmt::format(
      "get diagnostics weir_rows = row_count;"
      "weir_count := set_config('weir.{0}', (current_setting('weir.{0}')::bigint + weir_rows)::text, true);",
      name);
}

/// Empty for versions, whose table is locked.
std::string conflict_clause(const PostgresTable& table, const Mapping& mapping) {
  if (mapping.action == Action::AddVersion) return "";
  const Clauses excluded(table, mapping, "excluded");
  const std::string set = excluded.assignments();
  const std::string target = fmt::format(" on conflict ({}) do ", sql_names(mapping.key));
  if (set.empty()) return target + "nothing";
  return target + "update set " + set + (mapping.newer ? " where " + excluded.is_newer() : "");
}

std::string refuse_changing(const Client& client, const PostgresTable& table, const Clauses& row,
                            const std::string& column) {
  const std::string why =
      "the row with this key has another value, and GENERATED ALWAYS lets no update change it";
  const std::string differs = fmt::format("t.{0} <> new.{0}", tables::sql_name(column));
  return fmt::format(
      "perform from {} as t where {};"
      "if found then raise integrity_constraint_violation using message = {}, column = {}; end if;",
      table.own_rows, tables::all_of({row.same_key(), row.is_newer(), row.does_not_delete(), differs}),
      client.literal(why), client.literal(column));
}

std::string trigger_body(const Client& client, const PostgresTable& table, const Mapping& mapping,
                         const Habits& habits) {
  const Clauses row(table, mapping, "new");
  std::string body = "#variable_conflict use_column\ndeclare weir_count text; weir_rows bigint; begin ";
  for (const auto& column : habits.fixed) body += refuse_changing(client, table, row, column);
  std::vector<tables::Step> steps = tables::steps_for_row(table, mapping, row);
  steps.back().sql +=
      conflict_clause(table, mapping);  // Another connection may have inserted the key meanwhile.
  for (const auto& step : steps) {
    body += step.is_query ? fmt::format("perform from ({}) as found_row;", step.sql) : step.sql + ";";
    body += fmt::format("if found then {} {} end if;", count_rows(step.tally),
                        step.ends_row ? "return new;" : "");
  }
  // COPY doesn't count a row for which this gives null.
  return body + (habits.has_triggers ? "return null; end" : "return new; end");
}

/// ON CONFLICT, for all the rows at once.
class OneStatement {
 public:
  OneStatement(PostgresDatabase& database, const PostgresTable& table, const Mapping& mapping,
               const Habits& habits, const std::string& staging)
      : database_(database),
        is_upsert_(mapping.action == Action::Upsert),
        only_inserts_(!is_upsert_ || mapping.updated.empty()),
        shows_system_columns_(habits.shows_system_columns),
        insert_(fmt::format("insert into {} as t ({}) overriding system value select * from {}{}", table.sql,
                            sql_names(mapping.columns), staging, conflict_clause(table, mapping))),
        count_old_(fmt::format("select count(*) from {} as t, {} as s where {}", table.own_rows, staging,
                               Clauses(table, mapping, "s").same_key())) {}

  static bool suits(const Mapping& mapping, const Habits& habits) {
    // ON CONFLICT makes a new row of each before it finds the old one. That draws numbers, and checks nulls.
    const bool needs_old_row_first = habits.draws_numbers || mapping.keeps_on_null || mapping.marks_deletes;
    return mapping.action != Action::AddVersion && !needs_old_row_first && !habits.has_counting_triggers;
  }

  Changes operator()(std::size_t rows) const {
    if (only_inserts_) {
      const std::uint64_t inserted = database_.change(insert_);
      return {.inserted = inserted, .updated = is_upsert_ ? rows - inserted : 0};
    }
    if (shows_system_columns_) {
      // An updated row keeps the mark of the lock that ON CONFLICT took.
      const Result counts =
          database_.client().run(fmt::format("with done as ({} returning t.xmax = 0 as is_new) select "
                                             "count(*) filter (where is_new), count(*) from done",
                                             insert_));
      return {.inserted = counts.count(0, 0), .updated = counts.count(0, 1) - counts.count(0, 0)};
    }
    const std::uint64_t inserted = rows - database_.count(count_old_);
    const std::uint64_t written = database_.change(insert_);
    return {.inserted = std::min(inserted, written), .updated = written - std::min(inserted, written)};
  }

 private:
  PostgresDatabase& database_;
  bool is_upsert_;
  bool only_inserts_;
  bool shows_system_columns_;
  std::string insert_;
  std::string count_old_;
};

/// Null where only a row at a time gives the right result.
decltype(CopyRoute::apply) in_bulk(PostgresDatabase& database, const PostgresTable& table,
                                   const Mapping& mapping, const Habits& habits, const std::string& staging) {
  if (habits.calls_functions || !habits.fixed.empty()) return nullptr;
  if (OneStatement::suits(mapping, habits)) {
    if (auto merge = Merge::of(database, table, mapping, habits, staging)) return *std::move(merge);
    return OneStatement(database, table, mapping, habits, staging);
  }
  // A partition may have a unique index of its own.
  const bool rows_see_each_other =
      habits.has_triggers || habits.may_conflict || habits.refers_to_itself || !table.relation().is_ordinary;
  if (rows_see_each_other) return nullptr;
  const tables::StagedRows staged(database, table, mapping, staging, "ctid");
  return [staged](std::size_t /*rows*/) { return staged.apply_together(); };
}

}  // namespace

CopyRoutes routes_by_key(PostgresDatabase& database, const PostgresTable& table, Mapping mapping) {
  const Client client = database.client();
  const Habits habits = Habits::of(client, table.relation(), mapping);
  for (const auto& column : habits.fixed) std::erase(mapping.updated, column);
  const std::string name = database.temporary_name();
  const std::string staging = "pg_temp." + name;
  const std::string mark = mapping.marks_deletes ? ", false as " + mapping.staged_columns().back() : "";

  CopyRoutes routes{.exact = {staging + "_rows", name + "_rows", zero_counts}};
  routes.exact.apply = [client](std::size_t /*rows*/) {
    const Result counts = client.run(read_counts);
    return Changes{counts.count(0, 0), counts.count(0, 1), counts.count(0, 2)};
  };
  routes.set_up = fmt::format(
      "create temporary table {0} as select {2} from {3} with no data;"
      "create temporary view {0}_rows as select * from {1};"
      "create function {1}() returns trigger language plpgsql {5} as {4};"
      "create trigger upsert instead of insert on {1}_rows for each row execute function {1}()",
      name, staging, sql_names(mapping.columns) + mark, table.sql,
      client.literal(trigger_body(client, table, mapping, habits)), planning);
  routes.clean_up = fmt::format("drop view {0}_rows; drop table {0}; drop function {0}()", staging);
  const auto apply = in_bulk(database, table, mapping, habits, staging);
  if (apply) routes.bulk = {staging, name, fmt::format("truncate {};", staging), apply};
  return routes;
}

}  // namespace weir::pg
