#include "postgres/changes/slot.hpp"

#include <fmt/core.h>

#include <thread>

namespace weir::pg {

void check_can_replicate(const Client& client) {
  constexpr int oldest_version = 130000;
  if (PQserverVersion(client.get()) < oldest_version)
    throw failure("following changes needs PostgreSQL 13 or later");
  const Result server = client.run("select current_setting('wal_level'), pg_is_in_recovery()");
  if (server.view(0, 0) != "logical") {
    throw failure(fmt::format("the server's wal_level is {}, and following changes needs \"logical\"",
                              quote(server.view(0, 0))))
        .with_hint("run ALTER SYSTEM SET wal_level = logical, and restart the server");
  }
  if (server.is_true(0, 1))
    throw failure("the server is a standby, and changes are followed only on a primary");
}

// A commit that didn't wait for the disk may lie past what is there. Writing a message, and waiting for that,
// takes it along.
Lsn end_of_log(const Client& client) {
  const Result log = client.run("select pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn()");
  if (log.view(0, 0) == log.view(0, 1)) return parse_lsn(log.view(0, 0)).value();
  client.run(
      "begin read write; set local synchronous_commit = local; select pg_logical_emit_message(true, 'weir', "
      "''); commit");
  return parse_lsn(client.run("select pg_current_wal_flush_lsn()").view(0, 0)).value();
}

void check_plain_name(const std::string& name) {
  constexpr std::size_t most_bytes = 63;
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  if (is_plain && !name.empty() && name.size() <= most_bytes) return;
  throw mistake(quote(name) + " is not 1 to 63 lower-case letters, digits and underscores");
}

std::optional<Slot> Slot::find(const Client& client, const std::string& name) {
  const Result found = client.run(
      "select active_pid, confirmed_flush_lsn, wal_status = 'lost', plugin = 'pgoutput' and database = "
      "current_database(), "
      "       pg_size_pretty(coalesce(pg_current_wal_lsn() - restart_lsn, 0)) "
      "from pg_replication_slots where slot_name = $1",
      {{name}});
  if (found.rows() == 0) return std::nullopt;
  return Slot{name,
              found.text(0, 0),
              parse_lsn(found.view(0, 1)).value_or(0),
              found.is_true(0, 2),
              found.is_true(0, 3),
              found.text(0, 4)};
}

std::optional<Slot> Slot::find_unused(const Client& client, const std::string& name) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (true) {
    std::optional<Slot> slot = find(client, name);
    if (!slot || slot->reader.empty()) return slot;
    if (std::chrono::steady_clock::now() > deadline) {
      throw outage(fmt::format("the replication slot {} is in use, by the server's process {}", quote(name),
                               slot->reader))
          .with_hint("another run may be following these tables; stop that first");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

TextList Slot::names_from(const Client& client, const std::string& start) {
  const Result found = client.run(
      "select slot_name from pg_replication_slots where database = current_database() and not temporary "
      "and starts_with(slot_name, $1) order by 1",
      {{start}});
  TextList names;
  for (int row = 0; row < found.rows(); ++row) names.push_back(found.text(row, 0));
  return names;
}

void Slot::drop(const Client& client) const { client.run("select pg_drop_replication_slot($1)", {{name}}); }

}  // namespace weir::pg
