#include "postgres/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace weir::pg {
namespace {

constexpr const char* session_type = "weir.postgres.session/1";

/// For each foreign key that would carry a delete from one of the tables $1 into another table: its name,
/// both tables, and a query for a row that it would reach.
constexpr const char* cascades = R"(
    select conname, confrelid::regclass, conrelid::regclass,
           format('select from %s where %s limit 1', conrelid::regclass,
                  (select string_agg(format('%I is not null', attname), ' and ')
                   from pg_attribute where attrelid = conrelid and attnum = any(conkey)))
    from pg_constraint
    where contype = 'f' and confdeltype in ('c', 'n', 'd')
      and array[confrelid, pg_partition_root(confrelid)::oid] && $1::oid[]
      and not array[conrelid, pg_partition_root(conrelid)::oid] && $1::oid[])";

/// Tables that inherit from a table are other tables; its partitions are not.
std::string rows_of(const Relation& table) { return (table.kind == 'r' ? "only " : "") + table.sql; }

}  // namespace

Session& Session::join(const Address& address, Services services) {
  if (address.lent) {
    return services.share<Session>(session_type, fmt::format("lent {}", fmt::ptr(address.lent)), [&] {
      return std::make_unique<Session>(std::make_unique<Connection>(address, services), "");
    });
  }
  auto connection = std::make_unique<Connection>(address, services);
  const Result server = connection->client(services).run(
      "select extract(epoch from pg_postmaster_start_time()), current_user || ' ' || "
      "current_setting('search_path')");
  const std::string role = server.text(0, 1);
  auto& session = services.share<Session>(session_type, server.text(0, 0) + " " + address.database, [&] {
    return std::make_unique<Session>(std::move(connection), role);
  });
  if (session.role_ != role) {
    throw mistake(
        "destinations in one database share a transaction, so they need one user and one search path")
        .in_option("url");
  }
  return session;
}

void Session::start_writing(Services services) {
  connection_->begin(services);
  if (std::exchange(started_, true) || replaced_.empty()) return;
  const Client client = connection_->client(services);
  // Readers go on, and see the old rows. Other writers wait, or their rows would be mixed with ours.
  for (const auto& table : replaced_) {
    if (table.kind != 'f') client.run("lock table " + rows_of(table) + " in share row exclusive mode");
  }
  refuse_cascades(client);
  empty_tables(client);
}

void Session::refuse_cascades(const Client& client) const {
  std::vector<Oid> oids;
  for (const auto& table : replaced_) oids.push_back(table.oid);
  const Result keys = client.run(cascades, {{fmt::format("{{{}}}", fmt::join(oids, ","))}});
  for (int row = 0; row < keys.rows(); ++row) {
    if (client.run(keys.text(row, 3)).rows() == 0) continue;
    throw failure(fmt::format("\"replace\" of the table {} would cascade into {}, through the foreign key {}",
                              quote(keys.view(row, 1)), quote(keys.view(row, 2)), quote(keys.view(row, 0))))
        .with_hint("use \"upsert\", or replace both tables in one job");
  }
}

// Foreign keys are checked at the end of a statement, so one statement deletes from all the tables.
void Session::empty_tables(const Client& client) const {
  std::vector<std::string> others;
  for (std::size_t i = 1; i < replaced_.size(); ++i) {
    others.push_back(fmt::format("d{} as (delete from {})", i, rows_of(replaced_[i])));
  }
  try {
    client.run(fmt::format("{}{} delete from {}", others.empty() ? "" : "with ", fmt::join(others, ", "),
                           rows_of(replaced_.front())));
  } catch (ServerError& error) {
    error.message = "\"replace\" can't delete the old rows: " + error.message;
    if (error.state == "23503") error.hint = "use \"upsert\", or replace both tables in one job";
    throw;
  }
}

}  // namespace weir::pg
