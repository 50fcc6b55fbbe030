// An embedding program follows a log. DATABASE_URL names a server that has a logical one.
#include <boost/test/unit_test.hpp>
#include <future>
#include <weir/host.hpp>
#include <weir/stored_states.hpp>

#include "postgres/client.hpp"

namespace {

std::string value_of(PGconn* connection, const char* statements) {
  const weir::pg::Result result(PQexec(connection, statements));
  return result.status() == PGRES_TUPLES_OK && result.rows() > 0 ? result.text(0, 0) : "";
}

/// Gives false if the run ends first.
bool comes_to_have(PGconn* connection, const std::future<weir::Report>& run, std::string_view ids) {
  while (value_of(connection, "select string_agg(id::text, ' ' order by id) from mirror") != ids) {
    if (run.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready) return false;
  }
  return true;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_log_is_followed_until_a_stop_and_its_slot_goes_with_its_state) {
  const char* url = std::getenv("DATABASE_URL");
  BOOST_REQUIRE(url);
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection{PQconnectdb(url), PQfinish};
  value_of(connection.get(), "create table live (id int primary key); insert into live values (1), (2)");

  const weir::Host host;
  weir::Job job;
  job.source("postgres_changes", {{"url", url}, {"tables", weir::Setting::list({"live"})}, {"follow", true}})
      .destination(
          "postgres",
          {{"from", "postgres_changes.live"}, {"url", url}, {"table", "mirror"}, {"mode", "changes"}});
  std::stop_source stop;
  weir::Context context;
  context.stop = stop.get_token();
  auto run = std::async(std::launch::async, [&] { return host.run(job, context); });

  BOOST_TEST(comes_to_have(connection.get(), run, "1 2"));
  value_of(connection.get(), "delete from live where id = 1; insert into live values (3)");
  BOOST_TEST(comes_to_have(connection.get(), run, "2 3"));
  stop.request_stop();
  const weir::Report report = run.get();
  BOOST_TEST(report.stopped, report.error());

  const char* slots = "select count(*) from pg_replication_slots";
  BOOST_TEST(value_of(connection.get(), slots) == "1");
  BOOST_TEST(weir::states_of(host, job, {.removes = true}).report.error() == "");
  BOOST_TEST(value_of(connection.get(), slots) == "0");
}
