#include "sqlite/store.hpp"

#include <fmt/format.h>

#include <list>

#include "sqlite/foreign_keys.hpp"

namespace weir::sqlite {
namespace {

/// One list, and not a resource for each database, since only the file system knows which paths are one file.
std::list<Store>& stores(Services services) {
  return services.share<std::list<Store>>("weir.sqlite.stores/1", "",
                                          [] { return std::make_unique<std::list<Store>>(); });
}

}  // namespace

Store& Store::of(const Location& location, Services services) {
  auto& all = stores(services);
  for (auto& store : all) {
    if (!store.location_.is_same_as(location)) continue;
    if (store.location_.lent != location.lent) {
      throw mistake(
          fmt::format("{} and {} are two connections to one database, and would lock each other out",
                      quote(store.location_.name), quote(location.name)))
          .with_hint("give every destination in it the same \"connection\"");
    }
    store.location_.busy_timeout = std::max(store.location_.busy_timeout, location.busy_timeout);
    return store;
  }
  return all.emplace_back(location);
}

bool Store::is_written(const Location& location, Services services) {
  const auto& all = stores(services);
  return std::any_of(all.begin(), all.end(),
                     [&](const Store& store) { return store.location_.is_same_as(location); });
}

Store::Store(Location location)
    : location_(std::move(location)),
      identity_("sqlite:" + (location_.lent ? "lent:" + location_.name : utf8_of(location_.file))) {}

Target& Store::add(tables::TableOptions options, Schema stream) {
  if (options.mode == tables::Mode::Replace) to_replace_.push_back(options.table);
  return targets_.emplace_back(std::move(options), std::move(stream));
}

void Store::open(Services services) {
  if (connection_) return;
  new_file_.emplace(location_);
  connection_.emplace(location_, Access::Write, services);
  // A lender's queries would be cut short by rolling back a change to the schema, so its savepoint stays.
  if (location_.lent) return define();

  const auto any_index = [&] {
    return std::any_of(targets_.begin(), targets_.end(),
                       [](const Target& target) { return target.has_index(); });
  };
  // Large pages make appending faster, and scattered writes slower. This affects only a new database.
  if (!any_index()) connection_->execute("PRAGMA page_size = 65536");
  define();
  roll_back();
  if (any_index()) connection_->execute("PRAGMA cache_size = -24576");  // In KiB.
}

bool Store::keep(PlanRecord record, Services services) {
  open(services);
  if (record.is_in(*connection_)) return true;
  to_record_.push_back(std::move(record));
  return false;
}

void Store::define() {
  nested_ = connection_->in_transaction();
  connection_->execute(nested_ ? "SAVEPOINT weir" : "BEGIN IMMEDIATE");
  state_ = State::Defined;
  for (auto& target : targets_) target.define(*connection_);
}

void Store::begin() {
  if (state_ == State::Idle) define();
  if (state_ == State::Defined) empty_tables(*connection_, to_replace_);
  state_ = State::Writing;
}

void Store::prepare() {
  if (state_ != State::Writing) return;
  for (const auto& record : std::exchange(to_record_, {})) record.add_to(*connection_);
  for (const auto& target : targets_) {
    if (to_replace_.empty() || target.options().mode != tables::Mode::Replace) continue;
    const auto table = TableInfo::find(*connection_, target.options().table);
    target.options().check_not_emptied(table ? connection_->integer("SELECT 1 FROM " + table->sql()) : 0);
  }
  check_orphans(*connection_, to_replace_);
  if (!nested_) {
    check_deferred_keys(*connection_);
    // Writing the changed pages takes the lock that the commit needs, and finds a full disk now.
    const int flushed = sqlite3_db_cacheflush(connection_->raw());
    connection_->check_not_locked_out();
    if (flushed != SQLITE_OK) throw failure(sqlite3_errstr(flushed)).in_file(location_.name);
  }
  check_still_there();
  state_ = State::Prepared;
}

/// SQLite would commit to a new file that had been removed meanwhile, as another run that failed may do.
void Store::check_still_there() {
  int moved = 0;
  sqlite3_file_control(connection_->raw(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (moved != 0) throw failure("the database was moved or removed during the run").in_file(location_.name);
}

void Store::commit(Services services) {
  if (state_ != State::Prepared) return;
  if (!connection_->prepare(nested_ ? "RELEASE weir" : "COMMIT").attempt()) {
    // An I/O error can come after the step that makes a commit last.
    if (connection_->code() == SQLITE_IOERR) services.published();
    throw connection_->error();
  }
  state_ = State::Idle;
  to_replace_.clear();
  new_file_->keep();
}

void Store::roll_back() noexcept {
  for (auto& target : targets_) target.release();
  if (std::exchange(state_, State::Idle) == State::Idle) return;
  // If this fails, either SQLite has rolled back by itself or the journal lets the next connection do so.
  sqlite3_exec(connection_->raw(), nested_ ? "ROLLBACK TO weir; RELEASE weir" : "ROLLBACK", nullptr, nullptr,
               nullptr);
}

void Store::close() noexcept {
  const bool was_writing = state_ != State::Idle;
  roll_back();
  if (was_writing) connection_->recover();
  connection_.reset();
  new_file_.reset();
}

}  // namespace weir::sqlite
