#include "tables/database.hpp"

#include <fmt/core.h>

#include "tables/names.hpp"

namespace weir::tables {

bool Database::insert_unless_there(const std::string& insert, const TextList& texts) {
  return run(insert + " ON CONFLICT DO NOTHING RETURNING 1", texts);
}

void Database::set_savepoint() { run("SAVEPOINT weir_records", {}); }

void Database::end_savepoint(bool takes_back) {
  if (takes_back) run("ROLLBACK TO SAVEPOINT weir_records", {});
  run("RELEASE SAVEPOINT weir_records", {});
}

void Database::add_column(const Table& table, const std::string& name, const std::string& declaration) {
  run(fmt::format("ALTER TABLE {} {} {}", table.sql, dialect_.add_column, column_sql(name, declaration)), {});
}

void Database::create_own_table_as(const std::string& name, const std::string& query,
                                   const TextList& indexed) {
  run(fmt::format("CREATE TABLE {} AS {}", name, query), {});
  run(fmt::format("CREATE INDEX {0}_index ON {0} ({1})", name, sql_names(indexed)), {});
}

void Database::drop_own_table(const Table& table) { run("DROP TABLE " + table.sql, {}); }

std::uint64_t Database::delete_rows(const Table& table, const std::string& condition) {
  return change(fmt::format(fmt::runtime(table.grammar().remove), fmt::arg("table", table.own_rows),
                            fmt::arg("where", condition)));
}

}  // namespace weir::tables
