#include "sqlite/database.hpp"

#include <fmt/core.h>

#include <list>

#include "sqlite/declared_type.hpp"
#include "sqlite/deleting.hpp"
#include "sqlite/foreign_keys.hpp"
#include "sqlite/table.hpp"
#include "tables/database_file.hpp"

namespace weir::sqlite {
namespace {

/// One list, and not a resource for each database, since only the file system knows which paths are one file.
std::list<SqliteDatabase>& written_databases(Services services) {
  using All = std::list<SqliteDatabase>;
  return services.share<All>("weir.sqlite.databases/1", "", [] { return std::make_unique<All>(); });
}

/// SQLite's limit, unless it was built with another.
constexpr std::size_t usual_max_columns = 2000;

/// The file's journal goes there.
void check_folder_writable(const Location& location) {
  std::error_code error;
  const std::filesystem::path folder = tables::nearest_folder(location.file);
  sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
  int is_writable = 0;
  system->xAccess(system, utf8_of(folder).c_str(), SQLITE_ACCESS_READWRITE, &is_writable);
  if (is_writable != 0 && std::filesystem::is_directory(folder, error)) return;
  throw failure(utf8_of(folder) + " is no folder that can be written").in_file(location.name);
}

tables::Dialect dialect_at(const Location& location) {
  return {
      .product = "SQLite",
      .file = location.name,
      .max_columns = usual_max_columns,
      // Not PRIMARY KEY: on one integer, that would keep the rows in its order and not in theirs.
      .key_constraint = "UNIQUE",
      .add_column = "ADD COLUMN",
      .moment_column = "TEXT NOT NULL",
      .now = "strftime('%Y-%m-%dT%H:%M:%SZ')",
      .defines_in_each_transaction = true,
      // A lender's queries would be cut short by rolling back a change to the schema.
      .waits_outside_transactions = !location.lent,
  };
}

}  // namespace

SqliteDatabase& SqliteDatabase::of(const Location& location, Services services) {
  auto& all = written_databases(services);
  for (auto& database : all) {
    Location& known = database.location_;
    if (!known.is_same_as(location)) continue;
    if (known.lent != location.lent) {
      throw mistake(
          fmt::format("{} and {} are two connections to one database, and would lock each other out",
                      quote(known.name), quote(location.name)))
          .with_hint("give every destination in it the same \"connection\"");
    }
    known.busy_timeout = std::max(known.busy_timeout, location.busy_timeout);
    return database;
  }
  return all.emplace_back(location, services);
}

bool SqliteDatabase::is_written(const Location& location, Services services) {
  const auto& all = written_databases(services);
  return std::any_of(all.begin(), all.end(),
                     [&](const SqliteDatabase& database) { return database.location_.is_same_as(location); });
}

SqliteDatabase::SqliteDatabase(Location location, Services services)
    : Database(dialect_at(location)), location_(std::move(location)), services_(services) {}

std::string SqliteDatabase::identity() const {
  return "sqlite:" + (location_.lent ? "lent:" + location_.name : utf8_of(location_.file));
}

void SqliteDatabase::begin() { start_transaction("BEGIN IMMEDIATE"); }

void SqliteDatabase::start_transaction(const char* statement) {
  if (!file_) file_.emplace(location_, services_);
  bool is_nested = false;
  file_->use([&](Connection& opened) {
    // Large pages make appending faster, and scattered writes slower. This affects only a new database.
    if (!location_.lent && !expects_index_) opened.execute("PRAGMA page_size = 65536");
    is_nested = opened.in_transaction();
    opened.execute(is_nested ? "SAVEPOINT weir" : statement);
  });
  state_ = is_nested ? State::Savepoint : State::Transaction;
  dialect_.max_columns = static_cast<std::size_t>(connection().limit(SQLITE_LIMIT_COLUMN));
}

bool SqliteDatabase::is_missing() const { return !location_.lent && tables::is_missing(location_.file); }

bool SqliteDatabase::begin_looking() {
  if (is_missing()) return false;
  start_transaction("BEGIN");
  return true;
}

void SqliteDatabase::check_may_write() {
  const bool is_read_only = !is_missing() && sqlite3_db_readonly(connection().raw(), "main") == 1;
  if (is_read_only) throw failure("the database is read-only").in_file(location_.name);
  if (!location_.lent) check_folder_writable(location_);
}

TextList SqliteDatabase::foresee_creating(const std::string& /*name*/, bool /*creates_schema*/) {
  if (!is_missing()) return {};
  return {"create " + location_.name};
}

void SqliteDatabase::prepare() {
  check_orphans(connection(), unchecked_keys_);
  unchecked_keys_.clear();
  if (state_ == State::Transaction) {
    check_deferred_keys(connection());
    // Writing the changed pages takes the lock that the commit needs, and finds a full disk now.
    const int flushed = sqlite3_db_cacheflush(connection().raw());
    connection().check_not_locked_out();
    if (flushed != SQLITE_OK) throw failure(sqlite3_errstr(flushed)).in_file(location_.name);
  }
  connection().check_not_moved();
}

void SqliteDatabase::commit() {
  key_maker_.reset();
  const bool is_done = connection().prepare(state_ == State::Savepoint ? "RELEASE weir" : "COMMIT").attempt();
  if (!is_done) {
    // An I/O error can come after the step that makes a commit last.
    if (connection().code() == SQLITE_IOERR) services_.published();
    throw connection().error();
  }
  state_ = State::Idle;
  file_->keep();
}

void SqliteDatabase::roll_back() noexcept {
  key_maker_.reset();
  if (state_ == State::Idle) return;
  const char* sql = state_ == State::Savepoint ? "ROLLBACK TO weir; RELEASE weir" : "ROLLBACK";
  // If this fails, either SQLite has rolled back by itself or the journal lets the next connection do so.
  sqlite3_exec(connection().raw(), sql, nullptr, nullptr, nullptr);
  state_ = State::Idle;
}

void SqliteDatabase::close() noexcept {
  if (state_ != State::Idle) {
    roll_back();
    connection().recover();
  }
  file_.reset();
}

bool SqliteDatabase::run(const std::string& sql, const TextList& texts) {
  return connection().prepare(sql, texts).step();
}

std::uint64_t SqliteDatabase::change(const std::string& sql) { return connection().change(sql); }

std::uint64_t SqliteDatabase::count(const std::string& sql) {
  return static_cast<std::uint64_t>(connection().integer(sql));
}

void SqliteDatabase::each_row(const std::string& sql, const TextList& texts,
                              const std::function<void(Row)>& visit) {
  Statement query = connection().prepare(sql, texts);
  std::vector<std::string_view> row(static_cast<std::size_t>(query.columns()));
  while (query.step()) {
    for (int i = 0; i < query.columns(); ++i) row[i] = query.as_text(i);
    visit(row);
  }
}

std::unique_ptr<tables::Table> SqliteDatabase::find_table(const std::string& name) {
  auto info = TableInfo::find(connection(), name);
  if (!info) return nullptr;
  return std::make_unique<SqliteTable>(connection(), std::move(*info), unusual_times_);
}

std::string SqliteDatabase::declaration_of(const Type& type) { return sqlite::declaration_of(type); }

void SqliteDatabase::create_table(const std::string& name, const std::string& body) {
  connection().execute(fmt::format("CREATE TABLE {} ({})", in_main(name), body));
}

std::string SqliteDatabase::own_table(const std::string& name, const std::string& body) {
  connection().execute(fmt::format("CREATE TABLE IF NOT EXISTS main.{} ({})", name, body));
  return in_main(name);
}

tables::KeyMaker* SqliteDatabase::key_maker() {
  if (!key_maker_) key_maker_.emplace(*this, connection());
  return &*key_maker_;
}

void SqliteDatabase::drop_table(const tables::Table& table) {
  check_droppable(connection(), static_cast<const SqliteTable&>(table));
  const KeysWaived waived(connection());
  connection().execute("DROP TABLE " + table.sql);
}

// The new rows may have the keys of the old, so what refers to those is checked only at the end. The same
// goes for empty().
std::uint64_t SqliteDatabase::delete_rows(const tables::Table& table, const std::string& condition) {
  const KeysWaived waived(connection());
  const std::uint64_t rows =
      delete_in_parts(connection(), static_cast<const SqliteTable&>(table).info(), condition);
  if (rows > 0) std::ranges::move(table.references(), std::back_inserter(unchecked_keys_));
  return rows;
}

std::vector<std::uint64_t> SqliteDatabase::empty(std::span<const tables::Table* const> tables,
                                                 std::vector<tables::ForeignKey> from_outside) {
  const KeysWaived waived(connection());
  std::ranges::move(from_outside, std::back_inserter(unchecked_keys_));
  std::vector<std::uint64_t> deleted(tables.size());
  for (std::size_t left = tables.size(); left > 0; --left) {
    deleted[left - 1] = connection().change("DELETE FROM " + tables[left - 1]->own_rows);
  }
  return deleted;
}

}  // namespace weir::sqlite
