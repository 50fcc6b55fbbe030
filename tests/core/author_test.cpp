// What a component's author gets from the host, and what their mistakes come to.
#include <boost/test/unit_test.hpp>
#include <weir/host.hpp>
#include <weir/inspect.hpp>
#include <weir/steps.hpp>
#include <weir/values.hpp>

#include "support/scratch.hpp"

// The mistakes are made on purpose.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace weir::test {
namespace {

Job one_row() {
  return Job().source("rows",
                      {{"rows", Setting::list({Setting::map({{"n", 1}, {"tags", Setting::list({"a"})}})})}});
}

/// The error of a transform that does this with each row, having added a column of T.
template <class T, class Body>
std::string error_of(Body body) {
  const auto step = transform([body](Setup& setup) {
    return [body, made = setup.add_column<T>("made")](Row row, Emitter& out) { body(row, out, made); };
  });
  return preview(Host(), one_row().step(step)).report.error();
}

template <class T, class V>
std::string error_of_setting(V value) {
  return error_of<T>([value](Row /*row*/, Emitter& out, Output<T> made) { out.emit().set(made, value); });
}

bool holds(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

struct Finishing : RowTransform {
  static Description describe() { return Description("finishing", "").stateless(); }
  Finishing(const Options& /*options*/, Setup& /*setup*/) {}
  void process(Row /*row*/, Emitter& /*out*/) override {}
  void finish(Emitter& /*out*/) override {}
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_value_comes_through_unchanged_or_fails_the_run) {
  BOOST_TEST(holds(error_of_setting<Int>(1.5), "1.5 would change in a column of int"));
  BOOST_TEST(holds(error_of_setting<Int>(std::optional(1e30)), "would change"));
  BOOST_TEST(holds(error_of_setting<Int>(std::nan("")), "would change"));
  BOOST_TEST(holds(error_of_setting<Int>(UINT64_MAX), "would change"));
  BOOST_TEST(holds(error_of_setting<Date>(std::int64_t{1} << 40), "would change"));
  BOOST_TEST(holds(error_of_setting<Float>(INT64_MAX), "would change"));
  BOOST_TEST(holds(error_of_setting<Bool>("no"), "text was put in a column of bool"));
  BOOST_TEST(error_of_setting<Int>(-2.0) + error_of_setting<Int>(std::size_t{7}) +
                 error_of_setting<Date>(std::int64_t{-3}) + error_of_setting<Float>(INT64_MIN) ==
             "");
}

BOOST_AUTO_TEST_CASE(a_handle_or_a_row_that_is_not_what_it_seems_fails_the_run) {
  const auto fails_with = [](std::string_view words, void (*body)(Row, Emitter&, Output<Int>)) {
    const std::string error = error_of<Int>(body);
    BOOST_TEST(holds(error, words), error);
  };
  fails_with("never assigned",
             [](Row /*row*/, Emitter& out, Output<Int> /*made*/) { out.emit().set(Output<Int>(), 1); });
  fails_with("never assigned", [](Row row, Emitter& /*out*/, Output<Int> /*made*/) { row[Input<Int>()]; });
  fails_with("was set as text", [](Row /*row*/, Emitter& out, Output<Int> made) {
    out.emit().set(Output<Text>{made.index}, "a");
  });
  fails_with("another type", [](Row /*row*/, Emitter& out, Output<Int> made) {
    out.emit().builder(made).append<Bool>(true);
  });
  fails_with("not there", [](Row /*row*/, Emitter& out, Output<Int> /*made*/) { out.emit(Outlet{1}); });
  fails_with("after the next", [](Row /*row*/, Emitter& out, Output<Int> made) {
    NewRow first = out.emit();
    out.emit().set(made, 2);
    first.set(made, 1);
  });
}

BOOST_AUTO_TEST_CASE(a_member_that_would_never_be_called_fails_the_job) {
  BOOST_TEST(holds(check(Host(), one_row().step(component<Finishing>())).error(), "it is stateless"));
  const auto forgetful = source([](SourceSetup& setup) {
    setup.add_column<Int>("n");
    return [](SourceEmitter& out) { out.remember("1"); };
  });
  BOOST_TEST(holds(preview(Host(), Job().step(forgetful)).report.error(), "doesn't say that it remembers"));
}

BOOST_AUTO_TEST_CASE(the_host_parses_and_writes_json) {
  const auto step = transform([](Setup& setup) {
    const Values values(setup.services());
    BOOST_TEST(values.parse<Int>(" -12 ") == -12);
    BOOST_TEST(values.parse<Bool>("true"));
    BOOST_TEST(values.parse<Float>("1e-3") == 0.001);
    BOOST_TEST(values.parse<Date>("1970-01-03") == 2);
    BOOST_TEST(values.parse<TimestampTz>("1970-01-01T01:00:01+01:00") == 1'000'000);
    BOOST_TEST((values.parse<Decimal>("19.9", Type::decimal(5, 2)) == 1990));
    const auto is_bad_row = [](const Error& error) { return error.fault == Fault::BadRow; };
    BOOST_CHECK_EXCEPTION(values.parse<Decimal>("1.999", Type::decimal(5, 2)), Error, is_bad_row);
    BOOST_CHECK_EXCEPTION(values.parse<Date>("2025-02-30"), Error, is_bad_row);
    BOOST_CHECK_EXCEPTION(values.parse<Int>(""), Error, is_bad_row);
    setup.input("n");
    return [values, tags = setup.input("tags"), schema = setup.input_schema()](Row row, Emitter& /*out*/) {
      throw failure(values.to_json(row, schema) + " " + values.to_json(row[tags][0]));
    };
  });
  BOOST_TEST(holds(preview(Host(), one_row().step(step)).report.error(), R"({"n":1,"tags":["a"]} "a")"));
}

BOOST_FIXTURE_TEST_CASE(a_lambda_remembers_and_messages_name_no_flag, Scratch) {
  const auto next_number = remembering_source("numbers", [](SourceSetup& setup) {
    return [n = setup.add_column<Int>("n"), next = std::stoll("0" + setup.state()) + 1](SourceEmitter& out) {
      out.emit().set(n, next);
      out.remember(std::to_string(next));
    };
  });
  const Host host;
  const Job job = Job().step(next_number).destination("csv", {{"path", path("out.csv")}, {"mode", "append"}});
  BOOST_TEST(holds(host.run(job).error(), R"(set Context::state, or "state": {"path": "FILE"})"));
  for (int night = 0; night < 2; ++night)
    BOOST_TEST(host.run(job, {.state = path("state.json")}).error() == "");
  BOOST_TEST(read("out.csv") == "n\n1\n2\n");

  write("in.csv", "n\nor --all\n");
  const Job bad = Job()
                      .source("csv", {{"path", path("in.csv")}, {"types", Setting::map({{"n", "int"}})}})
                      .destination("csv", {{"path", path("out.csv")}});
  const std::string error = host.run(bad).error();
  BOOST_TEST(holds(error, R"("or --all" is not an int)"), error);
  BOOST_TEST(error.ends_with("to set such rows aside, set Context::rejects"), error);
}

}  // namespace weir::test
