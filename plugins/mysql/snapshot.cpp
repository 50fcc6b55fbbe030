#include "mysql/snapshot.hpp"

#include <fmt/core.h>

#include "mysql/study.hpp"
#include "tables/names.hpp"
#include "text/number_text.hpp"

namespace weir::my {

MySqlSnapshot::MySqlSnapshot(const Address& address, Services services)
    : Snapshot(services), reading_(std::make_shared<Reading>(address, services)) {
  Connection& connection = reading_->take_turn();
  if (connection.server().database.empty()) throw no_database_named();
  // Otherwise MySQL tells yesterday's AUTO_INCREMENT.
  if (!connection.server().is_mariadb) connection.run("set information_schema_stats_expiry = 0");
  connection.run("set sql_mode = ''; start transaction with consistent snapshot");
}

std::vector<tables::FoundTable> MySqlSnapshot::find_tables() {
  const Result found = reading_->take_turn().run(
      "select table_name, case table_type when 'VIEW' then 'views' when 'SEQUENCE' then 'sequences' end, "
      "data_length "
      "from information_schema.tables where table_schema = database() order by cast(table_name as binary)");
  std::vector<tables::FoundTable> all;
  for (const TextList& row : found.rows) {
    const std::string& name = row[0];
    const std::string& kind = row[1];
    if (tables::is_own_table(name)) continue;
    const auto bytes = static_cast<std::uint64_t>(parse_int(row[2]).value_or(0));
    all.push_back(
        {{.name = name, .option = tables::sql_name(name), .is_view = !kind.empty(), .bytes = bytes}, kind});
  }
  return all;
}

tables::TableStudy MySqlSnapshot::study(const ListedTable& table, tables::LeftBehind& left) {
  Connection& connection = reading_->take_turn();
  const TableName name{connection.server().database, table.name};
  // TRUNCATE and ALTER TABLE heed no snapshot. The lock that this takes keeps them out until the end.
  connection.run(fmt::format("select 1 from {} limit 0", backquoted(name)));
  const auto relation = Catalog(connection).find_exactly(name);
  if (relation && !relation->has_transactions) {
    services_.warn(
        fmt::format("the table {} is {}, which has no snapshots, so it is read as it is at its turn",
                    quote(table.name), relation->engine));
  }
  return study_table(connection, name, left);
}

}  // namespace weir::my
