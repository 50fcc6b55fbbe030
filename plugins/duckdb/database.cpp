#include "duckdb/database.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <list>

#include "duckdb/table.hpp"
#include "tables/database_file.hpp"
#include "tables/readers.hpp"

namespace weir::duck {
namespace {

tables::Dialect dialect_at(const Location& location) {
  return {.product = "DuckDB",
          .file = location.name,
          .max_columns = 4000,  // weir's own limit: DuckDB takes memory by the column.
          .key_constraint = "PRIMARY KEY",
          .add_column = "ADD COLUMN",
          .moment_column = "TIMESTAMPTZ NOT NULL",
          .now = "now()",
          .defines_in_each_transaction = true,
          .waits_outside_transactions = true};
}

}  // namespace

DuckDatabase& DuckDatabase::of(const Location& location, Services services) {
  using All = std::list<DuckDatabase>;
  auto& all = services.share<All>("weir.duckdb.databases/1", "", [] { return std::make_unique<All>(); });
  for (DuckDatabase& database : all) {
    Location& known = database.location_;
    if (!known.is_same_as(location)) continue;
    known.busy_timeout = std::max(known.busy_timeout, location.busy_timeout);
    return database;
  }
  return all.emplace_back(location, services);
}

DuckDatabase::DuckDatabase(Location location, Services services)
    : Database(dialect_at(location)), location_(std::move(location)), services_(services) {}

void DuckDatabase::open(Access access) {
  file_ = std::make_unique<OpenFile>(location_, access, services_);
  connection_ = std::make_unique<Connection>(file_->engine());
  connection_->run("BEGIN");
}

void DuckDatabase::begin() {
  tables::Readers::of_run(services_).let_finish(location_.identity());
  open(Access::Write);
}

bool DuckDatabase::begin_looking() {
  if (location_.is_missing()) return false;
  open(Access::Read);
  return true;
}

void DuckDatabase::commit() {
  try {
    connection_->run("COMMIT");
  } catch (const Error& error) {
    // The log is written first, and the file may fail after it.
    if (error.message.find("checkpoint") != std::string::npos) {
      file_->keep();
      services_.published();
    }
    throw;
  }
  file_->keep();
  roll_back();
}

// To close the connection is to roll back.
void DuckDatabase::roll_back() noexcept {
  undo_log_.reset();
  connection_.reset();
  file_.reset();
}

void DuckDatabase::check_may_write() {
  if (!location_.is_missing() && access(location_.file.c_str(), W_OK) != 0)
    throw failure("the database is read-only").in_file(location_.name);
  const std::filesystem::path folder = tables::nearest_folder(location_.file);
  std::error_code error;
  if (access(folder.c_str(), W_OK) != 0 || !std::filesystem::is_directory(folder, error))
    throw failure(folder.string() + " is no folder that can be written").in_file(location_.name);
}

TextList DuckDatabase::foresee_creating(const std::string& name, bool creates_schema) {
  TextList steps;
  if (!connection_) steps.push_back("create " + location_.name);
  const std::string schema = parse_table_name(name).schema;
  const char* query =
      "SELECT 1 FROM duckdb_schemas() WHERE database_name = current_database() AND lower(schema_name) = "
      "lower($1)";
  if (schema == "main" || (connection_ && run(query, {schema}))) return steps;
  if (!creates_schema) throw failure("there is no schema " + quote(schema)).in_file(location_.name);
  steps.push_back("create the schema " + quote(schema));
  return steps;
}

void DuckDatabase::end_savepoint(bool takes_back) {
  const std::unique_ptr<UndoLog> log = std::move(undo_log_);
  if (takes_back) log->take_back();
  log->forget();
}

std::unique_ptr<tables::Table> DuckDatabase::find_table(const std::string& name) {
  const auto relation = find_relation(*connection_, parse_table_name(name));
  if (!relation) return nullptr;
  return std::make_unique<DuckTable>(*this, TableInfo::read(*connection_, *relation));
}

void DuckDatabase::create_table(const std::string& name, const std::string& body) {
  run(fmt::format("CREATE TABLE {} ({})", full_sql(*connection_, parse_table_name(name)), body), {});
}

void DuckDatabase::create_schema_of(const std::string& name) {
  run("CREATE SCHEMA IF NOT EXISTS " + full_sql(*connection_, {.name = parse_table_name(name).schema}), {});
}

std::string DuckDatabase::own_table(const std::string& name, const std::string& body) {
  std::string sql = full_sql(*connection_, parse_table_name(name));
  run(fmt::format("CREATE TABLE IF NOT EXISTS {} ({})", sql, body), {});
  return sql;
}

void DuckDatabase::create_own_table_as(const std::string& name, const std::string& query,
                                       const TextList& /*indexed*/) {
  run(fmt::format("CREATE TABLE {} AS {}", name, query), {});
}

void DuckDatabase::drop_table(const tables::Table& table) {
  if (const auto dependent = table.dependent()) throw tables::depended_on(table, *dependent);
  for (const tables::ForeignKey& key : table.references()) {
    if (key.child_sql != table.sql)
      throw tables::depended_on(table, "a foreign key of the table " + quote(key.child));
  }
  run("DROP TABLE " + table.sql, {});
}

std::uint64_t DuckDatabase::delete_rows(const tables::Table& table, const std::string& condition) {
  const std::vector<tables::ForeignKey> keys = table.references();
  try {
    return Database::delete_rows(table, condition);
  } catch (Error& error) {
    if (error.message.find("foreign key") == std::string::npos) throw;
    TextList children;
    for (const tables::ForeignKey& key : keys) children.push_back(key.child);
    error.message =
        fmt::format("rows of the table {} can't be deleted, since a foreign key of {} refers to them",
                    quote(table.name), tables::show_names(children));
    error.hint =
        "DuckDB counts even the rows that the same run has deleted, so load those tables in a run before";
    throw;
  }
}

std::vector<std::uint64_t> DuckDatabase::empty(std::span<const tables::Table* const> tables,
                                               std::vector<tables::ForeignKey> /*from_outside*/) {
  std::vector<std::uint64_t> deleted(tables.size());
  for (std::size_t left = tables.size(); left > 0; --left)
    deleted[left - 1] = delete_rows(*tables[left - 1], "true");
  return deleted;
}

}  // namespace weir::duck
