#include "postgres/snapshot.hpp"

#include <fmt/format.h>

#include "postgres/study.hpp"
#include "tables/names.hpp"

namespace weir::pg {
namespace {

/// A partition's rows are read with its whole table, and an extension makes its own tables.
constexpr const char* all_tables = R"(
    select nspname, relname, pg_table_is_visible(c.oid), relkind not in ('r', 'p') or relispartition or is_extensions,
           case when is_extensions or relispartition then '' when relkind in ('v', 'm') then 'views'
                when relkind = 'f' then 'foreign tables' end,
         greatest(relpages, 0)::bigint * current_setting('block_size')::int
    from pg_class c join pg_namespace n on n.oid = relnamespace,
         lateral (select c.oid in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e'))
           as e(is_extensions)
    where relkind in ('r', 'p', 'v', 'm', 'f') and nspname !~ '^(pg_|information_schema$)' and relname !~ '^_weir_'
      and has_schema_privilege(n.oid, 'usage')
    order by 3 desc, nspname collate "C", relname collate "C")";

}  // namespace

std::string PostgresSnapshot::place_of(const Address& address) {
  return fmt::format("postgres {} {}", fmt::ptr(address.lent), address.url);
}

PostgresSnapshot::PostgresSnapshot(const Address& address, Services services)
    : Snapshot(services), connection_(std::make_shared<ScopedConnection>(address, services)) {
  connection_->begin(services, "isolation level repeatable read");
  connection_->client(services).run(std::string(reading_settings) +
                                    "; set local standard_conforming_strings = on");
}

std::vector<tables::FoundTable> PostgresSnapshot::find_tables() {
  return find_user_tables(connection_->client(services_));
}

std::vector<tables::FoundTable> find_user_tables(const Client& client) {
  const Result found = client.run(all_tables);
  std::vector<tables::FoundTable> all;
  for (int row = 0; row < found.rows(); ++row) {
    const std::string schema = found.text(row, 0);
    const std::string name = found.text(row, 1);
    const bool is_visible = found.is_true(row, 2);
    all.push_back({{.name = is_visible ? name : fmt::format("{}.{}", schema, name),
                    .schema = is_visible ? "" : schema,
                    .option = tables::sql_name(schema) + "." + tables::sql_name(name),
                    .is_view = found.is_true(row, 3),
                    .bytes = found.count(row, 5)},
                   found.text(row, 4)});
  }
  return all;
}

tables::TableStudy PostgresSnapshot::study(const ListedTable& table, tables::LeftBehind& left) {
  const Client client = connection_->client(services_);
  // TRUNCATE and ALTER TABLE heed no snapshot. The lock that this takes keeps them out until the end.
  client.run("select from " + table.option + " where false");
  return study_table(client, table, left);
}

std::shared_ptr<ScopedConnection> PostgresSnapshot::take_turn() {
  const Client client = connection_->client(services_);
  client.interrupt();
  client.run(has_savepoint_ ? "rollback to weir_table" : "savepoint weir_table");
  has_savepoint_ = true;
  return connection_;
}

}  // namespace weir::pg
