// Connections that an embedding program lends.
#include <boost/test/unit_test.hpp>
#include <weir/host.hpp>
#include <weir/lend_sqlite.hpp>

namespace weir {
namespace {

struct Lender {
  Lender() {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    connection.reset(opened);
    lend(context, "db", opened);
    sql("create table t (id integer primary key, n check (n < 100)); insert into t values (1, 10)");
  }

  /// The first value of the last row.
  std::string sql(const char* statements) const {
    std::string last;
    const auto keep = [](void* into, int, char** values, char**) {
      *static_cast<std::string*>(into) = values[0] ? values[0] : "";
      return 0;
    };
    const int result = sqlite3_exec(connection.get(), statements, keep, &last, nullptr);
    BOOST_TEST_REQUIRE(result == SQLITE_OK, sqlite3_errmsg(connection.get()));
    return last;
  }

  std::string rows() const { return sql("select group_concat(id || ':' || n, ' ') from t"); }
  bool in_transaction() const { return sqlite3_get_autocommit(connection.get()) == 0; }

  Report upsert(const char* query) const {
    Job job;
    job.source("sqlite", {{"connection", "db"}, {"query", query}})
        .destination("sqlite", {{"connection", "db"}, {"table", "t"}, {"mode", "upsert"}, {"key", "id"}});
    return Host({WEIR_BUILD_DIR "/lib/weir/plugins"}).run(job, context);
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection{nullptr, sqlite3_close};
  Context context;
};

BOOST_FIXTURE_TEST_CASE(the_lender_decides_whether_to_commit, Lender) {
  sql("begin; insert into t values (2, 20)");
  BOOST_TEST(upsert("select id + 1 as id, n + 1 as n from t").error() == "");
  BOOST_TEST(rows() == "1:10 2:11 3:21");
  BOOST_TEST(sqlite3_next_stmt(connection.get(), nullptr) == nullptr);
  sql("rollback");
  BOOST_TEST(rows() == "1:10");
}

BOOST_FIXTURE_TEST_CASE(a_failure_takes_back_only_the_run, Lender) {
  sql("begin; insert into t values (2, 20)");
  BOOST_CHECK(upsert("select id, n * 5 as n from t").status == Status::Failed);
  BOOST_TEST(in_transaction());
  BOOST_TEST(rows() == "1:10 2:20");
}

BOOST_FIXTURE_TEST_CASE(no_transaction_is_left_open, Lender) {
  BOOST_TEST(upsert("select 1 as id, 11 as n").error() == "");
  BOOST_TEST(!upsert("select 2 as id, 20 as n union all select 3, 300").ok());
  BOOST_TEST(!in_transaction());
  BOOST_TEST(rows() == "1:11");
}

BOOST_FIXTURE_TEST_CASE(a_handle_from_another_copy_of_sqlite_is_refused, Lender) {
  std::string same_version = sqlite3_libversion();
  context.resources[{"sqlite3.libversion/1", "db"}] = same_version.data();
  const Report report = upsert("select 1 as id");
  BOOST_CHECK(report.status == Status::WrongJob);
  BOOST_TEST(report.error().find("copy of SQLite") != std::string::npos);

  context.resources.clear();
  BOOST_TEST(upsert("select 1 as id").error().find("no SQLite connection is lent") != std::string::npos);
}

}  // namespace
}  // namespace weir
