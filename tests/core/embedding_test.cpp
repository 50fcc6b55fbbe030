// Jobs built in C++ from lambdas and objects.
#include <boost/test/unit_test.hpp>
#include <future>
#include <weir/host.hpp>
#include <weir/steps.hpp>

#include "support/scratch.hpp"

namespace weir::test {
namespace {

/// Counts from the parameter `from`, for ever.
OwnComponent counter() {
  return source([](SourceSetup& setup) {
    const auto n = setup.add_column<Int>("n");
    return [n, next = setup.services().params().get<std::int64_t>("from")](SourceEmitter& out) mutable {
      while (true) out.emit().set(n, next++);
    };
  });
}

OwnComponent logs_rows() {
  return destination([](DestinationSetup& setup) {
    return [n = setup.input<Int>("n"), services = setup.services()](const Batch& batch) {
      for (const Row row : batch) services.note(std::to_string(row[n].value()));
    };
  });
}

std::string logged_by(const Host& host, const Job& job, std::int64_t from) {
  std::string log;
  Context context{.params = {{"from", from}}};
  context.logger = [&](Level /*level*/, std::string_view message) { log.append(message) += ' '; };
  const Report report = host.run(job, context);
  return log + report.error();
}

class Pings : public RowTransform {
 public:
  static Description describe() { return Description("pings", "").has_effects(); }
  Pings(const Options& /*options*/, Setup& /*setup*/, int* count) : count_(count) {}
  void process(Row row, Emitter& out) override {
    ++*count_;
    out.emit(row);
  }

 private:
  int* count_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(runs_of_one_job_share_nothing) {
  const auto running_sum = transform([](Setup& setup) {
    return [in = setup.input<Int>("n"), n = setup.add_column<Int>("n"), sum = std::int64_t{0}](
               Row row, Emitter& out) mutable { out.emit(row).set(n, sum += row[in].value()); };
  });
  Job job;
  job.param("from").step(counter()).step(running_sum).transform("limit", {{"rows", 3}}).step(logs_rows());
  const Host host;
  auto other = std::async(std::launch::async, [&] { return logged_by(host, job, 10); });
  BOOST_TEST(logged_by(host, job, 1) == "1 3 6 ");
  BOOST_TEST(logged_by(host, job, 1) == "1 3 6 ");
  BOOST_TEST(other.get() == "10 21 33 ");
}

BOOST_AUTO_TEST_CASE(a_limit_stops_a_lambda_that_yields_for_ever) {
  const auto repeat = transform([](Setup& /*setup*/) {
    return [](Row row, Emitter& out) {
      while (true) out.emit(row);
    };
  });
  Job job;
  job.param("from").step(counter()).step(repeat).transform("limit", {{"rows", 2}}).step(logs_rows());
  BOOST_TEST(logged_by(Host(), job, 7) == "7 7 ");
}

BOOST_AUTO_TEST_CASE(a_step_with_effects_never_runs_ahead_of_a_limit) {
  int pings = 0;
  Job job;
  job.param("from")
      .step(counter())
      .step(component<Pings>(&pings))
      .transform("limit", {{"rows", 2}})
      .step(logs_rows());
  BOOST_TEST(logged_by(Host(), job, 1) == "1 2 ");
  BOOST_TEST(pings == 2);
}

BOOST_AUTO_TEST_CASE(actions_run_in_their_phases) {
  std::string trace;
  const auto mark = [&](const char* word) { return action([&trace, word] { trace += word; }); };
  Job job;
  job.param("from").before(mark("before ")).after(mark("after ")).on_error(mark("on_error "));
  job.step(counter()).transform("limit", {{"rows", 1}});
  const Host host;
  logged_by(host, job, 1);
  BOOST_TEST(trace == "before after ");

  job.step(transform([](Setup& /*setup*/) { return [](Row, Emitter&) { throw bad_row("no thanks"); }; }));
  BOOST_TEST(logged_by(host, job, 1).starts_with("record 1: no thanks"));
  BOOST_TEST(trace == "before after before on_error ");
}

BOOST_FIXTURE_TEST_CASE(text_from_the_program_is_never_substituted, Scratch) {
  Job job;
  job.param("from", 1)
      .step(counter())
      .transform("limit", {{"rows", 1}})
      .destination("jsonl", {{"path", path("${from}.jsonl")}});
  BOOST_TEST(Host().run(job).error() == "");
  BOOST_TEST(read("${from}.jsonl") == "{\"n\":1}\n");
}

BOOST_FIXTURE_TEST_CASE(the_example_upserts_on_the_callers_connection, Scratch) {
  const std::string example = WEIR_BUILD_DIR "/examples/embedding/load_prices";
  write("old.csv", "sku,price\nA/B,1.50\n");
  write("new.csv", "sku,price\nB/C,2.25\n");
  write("bad.csv", "sku,price\nA,9.00\n,3.00\n");
  execute({example, "old.csv", "shop.db"}).expect(0, {"[shop] loaded 2 prices"});
  execute({example, "new.csv", "shop.db"}).expect(0);
  execute({example, "bad.csv", "shop.db"}).expect(1, {"bad.csv, line 3", "needs a SKU"});
  const auto rows =
      weir({"copy", "shop.db", "-", "--to", "csv", "-i", "query=select * from prices order by sku"});
  BOOST_TEST(rows.expect(0).out == "sku,price\nA,1.50\nB,2.25\nC,2.25\n");
}

}  // namespace weir::test
