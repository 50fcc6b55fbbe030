#include "mysql/connection.hpp"

#include <errmsg.h>
#include <fmt/core.h>
#include <mysqld_error.h>

#include <random>

#include "native/at_scope_end.hpp"
#include "text/number_text.hpp"

namespace weir::my {
namespace {

using OwnedResult = std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)>;

constexpr std::chrono::seconds patience{5};
constexpr unsigned mysql_client_was_idle = 4031;  // MariaDB has another use for the number.

/// Option files, init_connect and the server's own defaults may each have set these otherwise.
constexpr const char* common_settings =
    "set names utf8mb4, sql_select_limit = 18446744073709551615, completion_type = 0;"
    "select get_lock('{}', 0), concat_ws(' ', @@hostname, @@port, @@datadir), current_user(), database(),"
    "       @@max_allowed_packet, @@local_infile, @@wait_timeout, @@version like '%MariaDB%',"
    "       json_extract('{}', '$')";

std::string new_badge() {
  std::random_device dice;
  return fmt::format("weir session {:08x}{:08x}{:08x}", dice(), dice(), dice());
}

}  // namespace

Connection::Connection(Address address, Services services, std::optional<Link::Clock::time_point> deadline)
    : address_(std::move(address)),
      services_(services),
      link_(address_, services, deadline),
      needs_no_stopping_(deadline.has_value()),
      badge_(new_badge()) {
  const TextList facts = run(fmt::format(common_settings, badge_, telling_json_number)).rows.at(0);
  server_ = {.is_mariadb = facts.at(7) == "1",
             .version = mysql_get_server_version(link_.get()),
             .place = facts[1],
             .user = facts[2],
             .database = facts[3],
             .max_packet = static_cast<std::size_t>(parse_int(facts[4]).value()),
             .loads_data = facts[5] == "1",
             .wait_timeout = facts[6]};
  if (server_.is_mariadb) return;
  const bool parses_exactly = facts.at(8) == telling_json_number;
  server_.json_numbers = parses_exactly ? JsonNumbers::NearestDouble : JsonNumbers::RoughDouble;
}

Connection::~Connection() {
  if (link_.is_cut()) abandon();
}

// The server doesn't notice that a client has gone until it next writes to it, and keeps its locks till then.
void Connection::abandon() noexcept try {
  link_.cut();
  if (needs_no_stopping_) return;
  needs_no_stopping_ = true;
  Connection other(address_.reaching(link_.host()), services_, Link::Clock::now() + patience);
  const std::string id = other.value(fmt::format("select is_used_lock('{}')", badge_));
  if (!id.empty()) other.run("kill " + id);
} catch (const Error&) {
  return;  // It has ended meanwhile, or can't be reached, and will end by itself.
}

void Connection::fail(unsigned code, const char* state, const char* message) const {
  const bool has_timed_out = !server_.is_mariadb && code == mysql_client_was_idle;
  if (code == CR_SERVER_GONE_ERROR || code == CR_SERVER_LOST || has_timed_out) {
    throw outage(fmt::format("the connection to MySQL was lost: {}", message))
        .with_hint(fmt::format("the server's wait_timeout is {} s, which a wait for slow input can exceed",
                               server_.wait_timeout));
  }
  const bool is_the_clients = code >= CR_MIN_ERROR && code <= CR_MAX_ERROR;
  if (is_the_clients || std::string_view(state).starts_with("08") || code == ER_CONNECTION_KILLED) {
    throw outage(fmt::format("the connection to MySQL has failed: {}", message));
  }
  ServerError error(code, state, message);
  if (code == ER_LOCK_DEADLOCK) error.hint = "the other transaction goes on, so a retry may succeed";
  if (code == ER_LOCK_WAIT_TIMEOUT) {
    error.hint = "the server's innodb_lock_wait_timeout and lock_wait_timeout say how long a wait may be";
  }
  throw std::move(error);
}

void Connection::fail() const {
  fail(mysql_errno(link_.get()), mysql_sqlstate(link_.get()), mysql_error(link_.get()));
}

Result Connection::take_result() {
  MYSQL* handle = link_.get();
  const OwnedResult stored(link_.call(mysql_store_result_start, mysql_store_result_cont, handle),
                           mysql_free_result);
  if (!stored && mysql_field_count(handle) > 0) fail();
  Result result{.affected = stored ? 0 : mysql_affected_rows(handle),
                .warnings = mysql_warning_count(handle)};
  if (!stored) return result;
  while (MYSQL_ROW fields = mysql_fetch_row(stored.get())) {
    const unsigned long* lengths = mysql_fetch_lengths(stored.get());
    TextList& row = result.rows.emplace_back(mysql_num_fields(stored.get()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (fields[i]) row[i].assign(fields[i], lengths[i]);
    }
  }
  return result;
}

int Connection::send(std::string_view sql) {
  // The server would close the connection.
  if (server_.max_packet > 0 && sql.size() + 2 > server_.max_packet) {
    throw failure(fmt::format("a statement of {} bytes is more than the server's max_allowed_packet of {}",
                              sql.size(), server_.max_packet));
  }
  return link_.call(mysql_real_query_start, mysql_real_query_cont, link_.get(), sql.data(), sql.size());
}

void Connection::each_row(std::string_view sql,
                          const std::function<void(std::span<const std::string_view>)>& visit) {
  if (send(sql) != 0) fail();
  const OwnedResult result(mysql_use_result(link_.get()), mysql_free_result);
  if (!result) fail();
  std::vector<std::string_view> row(mysql_num_fields(result.get()));
  while (MYSQL_ROW fields = link_.call(mysql_fetch_row_start, mysql_fetch_row_cont, result.get())) {
    const unsigned long* lengths = mysql_fetch_lengths(result.get());
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = {fields[i], lengths[i]};
    visit(row);
  }
  if (mysql_errno(link_.get()) != 0) fail();
}

void Connection::run_each(std::string_view sql, const std::function<void(Result)>& take) {
  MYSQL* handle = link_.get();
  int status = send(sql);
  while (status == 0) {
    take(take_result());
    if (mysql_more_results(handle) == 0) return;
    status = link_.call(mysql_next_result_start, mysql_next_result_cont, handle);
  }
  fail();
}

Result Connection::run(std::string_view sql) {
  Result last;
  run_each(sql, [&](Result result) { last = std::move(result); });
  return last;
}

bool Connection::try_to_run(std::string_view sql) noexcept try {
  run(sql);
  return true;
} catch (const Error&) {
  return false;
} catch (const Stopped&) {
  return false;
}

Result Connection::load(std::string_view sql, std::string_view bytes) {
  link_.offer(bytes);
  const AtScopeEnd withdraw([this] { link_.offer(std::nullopt); });
  return run(sql);
}

std::string Connection::value(std::string_view sql) {
  const Result result = run(sql);
  return result.rows.empty() ? "" : result.rows.front().front();
}

void Connection::commit(std::string_view sql) {
  try {
    run(sql);
  } catch (const ServerError&) {
    throw;
  } catch (Error& error) {
    services_.published();
    error.hint = "this was during the commit, which may have gone through";
    throw;
  } catch (const Stopped&) {
    services_.published();
    throw;
  }
}

std::vector<Warning> Connection::warnings() {
  std::vector<Warning> found;
  for (const TextList& row : run("show warnings").rows) {
    found.push_back({row.at(0) == "Note", static_cast<unsigned>(parse_int(row.at(1)).value()), row.at(2)});
  }
  return found;
}

void Connection::show(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) {
    if (!warning.is_note) shown_.add(warning.message);
  }
  shown_.show_new(services_);
}

bool Connection::shares_server_with(const Connection& other) {
  return !value(fmt::format("select is_used_lock('{}')", other.badge_)).empty();
}

bool Connection::has_backslash_escapes() {
  return value("select find_in_set('NO_BACKSLASH_ESCAPES', @@sql_mode)") == "0";
}

}  // namespace weir::my
