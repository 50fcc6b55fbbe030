// Jobs on a connection that an embedding program lends. DATABASE_URL names a server.
#include <boost/test/unit_test.hpp>
#include <thread>
#include <weir/host.hpp>
#include <weir/lend_postgres.hpp>

#include "postgres/client.hpp"

namespace {

using namespace weir;

struct Lender {
  Lender() {
    BOOST_REQUIRE(PQstatus(connection.get()) == CONNECTION_OK);
    lend(context, "db", connection.get());
    sql("create temporary table t (id int primary key check (id < 100), note text)");
  }

  /// The first value of the last statement's result.
  std::string sql(const char* statements) const {
    const pg::Result result(PQexec(connection.get(), statements));
    BOOST_REQUIRE_MESSAGE(result.status() != PGRES_FATAL_ERROR, PQerrorMessage(connection.get()));
    return result.rows() > 0 ? result.text(0, 0) : "";
  }

  std::string ids() const { return sql("select string_agg(id::text, ' ' order by id) from t"); }

  Report copy(const char* query, const char* mode = "append") const {
    return Host().run(
        Job()
            .source("postgres", {{"connection", "db"}, {"query", query}})
            .destination("postgres", {{"connection", "db"}, {"table", "t"}, {"mode", mode}, {"key", "id"}}),
        context);
  }

  static const char* url() {
    const char* value = std::getenv("DATABASE_URL");
    BOOST_REQUIRE(value);
    return value;
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection{PQconnectdb(url()), PQfinish};
  Context context;
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(the_lender_keeps_its_transaction, Lender) {
  sql("begin; insert into t values (1)");
  for (int i = 0; i < 2; ++i) BOOST_TEST(copy("select id + 1 as id from t", "upsert").error() == "");
  BOOST_TEST(ids() == "1 2 3");
  sql("rollback");
  BOOST_TEST(ids() == "");
}

BOOST_FIXTURE_TEST_CASE(a_failure_takes_back_only_the_runs_own_rows, Lender) {
  sql("begin; insert into t values (1)");
  BOOST_TEST(!copy("select generate_series(2, 100) as id", "replace").ok());
  BOOST_TEST(!copy("select 1 / 0 as id").ok());
  sql("commit");
  BOOST_TEST(ids() == "1");
}

BOOST_FIXTURE_TEST_CASE(an_idle_connection_is_left_as_it_was, Lender) {
  sql("set client_encoding = latin1; set datestyle = german");
  BOOST_TEST(copy("select 1 as id, chr(8364) as note").error() == "");
  BOOST_TEST(PQtransactionStatus(connection.get()) == PQTRANS_IDLE);
  BOOST_TEST(PQisnonblocking(connection.get()) == 0);
  BOOST_TEST(sql("select ascii(note) from t") == "8364");
  BOOST_TEST(sql("show client_encoding") == "LATIN1");
  BOOST_TEST(sql("show datestyle") == "German, DMY");
}

BOOST_FIXTURE_TEST_CASE(the_lenders_constraints_stay_deferred, Lender) {
  sql("create temporary table child (id int references t deferrable initially deferred); begin");
  BOOST_TEST(copy("select 1 as id").error() == "");
  sql("insert into child values (2); insert into t values (2); commit");
  BOOST_TEST(ids() == "1 2");
}

BOOST_FIXTURE_TEST_CASE(a_stop_leaves_the_connection_usable, Lender) {
  sql("begin; insert into t values (1)");
  std::stop_source stop;
  context.stop = stop.get_token();
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    stop.request_stop();
  });
  BOOST_TEST(copy("select 2 as id from pg_sleep(600)").stopped);
  BOOST_TEST(ids() == "1");
}

BOOST_FIXTURE_TEST_CASE(a_name_that_was_not_lent_is_a_mistake, Lender) {
  context.resources.clear();
  BOOST_TEST((copy("select 1 as id").status == Status::WrongJob));
}
