// The test kit, with the bundled plugins as its judges.
#include <boost/test/unit_test.hpp>
#include <weir/test.hpp>

namespace weir::test {
namespace {

Step step(const std::string& plugin, const char* component, const Entries& options = {}) {
  return Plugin(WEIR_BUILD_DIR "/lib/weir/plugins/" + plugin + ".so").step(component, options);
}

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.message + "; " + error.hint;
  }
  return "";
}

const Table numbers{"n: int", {{1}, {2}, {3}, {4}, {5}}};

BOOST_AUTO_TEST_CASE(values_are_written_and_read_as_the_json_plugin_spells_them) {
  const Table table{
      "b: bool, f: float, p: decimal(9,2), d: date, t: timestamp, z: timestamptz, s: struct<l: list<int>>",
      {{true, 100000, "-0.05", "1969-12-31", "1969-12-31 23:59:59.000001", "2025-03-04T12:34:56Z",
        map({{"l", list({1, nullptr})}})},
       {false, 0.1, "19.90", "2024-02-29", "2025-03-04 00:00:00", nullptr, nullptr}}};
  const std::string lines = step("json", "jsonl").write(table).files.at("out");
  for (const char* spelt :
       {R"("f":0.1,"p":19.90,"d":"2024-02-29","t":"2025-03-04 00:00:00")", R"("p":-0.05)",
        R"("1969-12-31 23:59:59.000001")", R"("2025-03-04T12:34:56Z")", R"({"l":[1,null]})"})
    BOOST_TEST(lines.find(spelt) != std::string::npos, lines << " has " << spelt);
  const Value types =
      map({{"f", "float"}, {"p", "decimal(9,2)"}, {"d", "date"}, {"t", "timestamp"}, {"z", "timestamptz"}});
  BOOST_TEST(step("json", "jsonl", {{"types", types}}).file("in", lines).read().table == table);
}

BOOST_AUTO_TEST_CASE(a_value_that_would_change_is_refused) {
  for (const Table& table : {Table{"v: int", {{1.5}}}, Table{"v: int", {{"1"}}}, Table{"v: text", {{1}}},
                             Table{"v: decimal(9,2)", {{"1.5"}}}, Table{"v: date", {{"2025-02-30"}}},
                             Table{"v: struct<a: int>", {{map({{"b", 1}})}}}})
    BOOST_TEST(error_of([&] { step("csv", "csv").write(table); }).starts_with("a test can't write"));
  expect_error([] { step("csv", "csv").write({"v: int", {{1, 2}}}); }, "one value for each");
}

BOOST_AUTO_TEST_CASE(options_are_checked_as_the_host_checks_them) {
  const auto limit = [](const Entries& options) {
    return error_of([&] { step("rows", "limit", options).transform(numbers); });
  };
  BOOST_TEST(limit({{"row", 1}}) == R"(there is no option "row"; did you mean "rows"?)");
  BOOST_TEST(limit({}) == R"(the option "rows" is missing; )");
  BOOST_TEST(limit({{"rows", 1.5}}) == R"("rows" doesn't take 1.5; its type is int)");
  BOOST_TEST(error_of([] { step("rows", "limit").read(); }) ==
             R"(the plugin has no source "limit"; there are none)");
  BOOST_TEST(detail::size_from("1.2 KiB") == Value(1228));
  BOOST_TEST(detail::size_from("5MB") == Value(5'000'000));
  BOOST_TEST(detail::size_from("5 miles") == Value("5 miles"));
}

BOOST_AUTO_TEST_CASE(a_source_reads_a_pipe_and_rejects_by_line) {
  const Outcome out = step("csv", "csv").file("-", "\xEF\xBB\xBFn,m\n1,2\n3\n4,5\n").read();
  BOOST_TEST(out.table == Table({"n: int, m: int", {{1, 2}, {4, 5}}}));
  BOOST_REQUIRE_EQUAL(out.rejects.size(), 1);
  BOOST_TEST(out.rejects[0].position == 3U);
}

BOOST_AUTO_TEST_CASE(a_transform_has_parameters_side_inputs_and_outputs_and_may_stop) {
  const Outcome routed =
      step("rows", "route", {{"outputs", map({{"big", "n > :least"}})}}).param("least", 3).transform(numbers);
  expect(routed.outputs, {{"big", {"n: int", {{4}, {5}}}}, {"rest", {"n: int", {{1}, {2}, {3}}}}});
  const Outcome found = step("rows", "lookup", {{"on", "n"}})
                            .with("table", {"n: int, name: text", {{7, "seven"}, {8, "eight"}, {2, "two"}}})
                            .transform({"n: int", {{1}, {2}}});
  BOOST_TEST(found.table == Table({"n: int, name: text", {{1, nullptr}, {2, "two"}}}));
  expect(step("rows", "limit", {{"rows", 3}}).transform(numbers).table.rows, {{1}, {2}, {3}});
  BOOST_TEST(step("rows", "validate", {{"where", "n != 4"}}).transform(numbers).rejects.at(0).position == 4U);
}

BOOST_AUTO_TEST_CASE(batches_are_packed_greedily_at_any_chunk_size) {
  Table table{"t: text", {}};
  for (const int cost : {2, 14, 4, 6, 16, 10, 2, 4, 2}) table.rows.push_back({std::string(cost - 1, 'x')});
  for (const std::uint32_t rows : {1, 2, 4, 100}) {
    const Outcome out =
        step("csv", "csv", {{"path", "{batch}"}}).chunk_rows(rows).batch_size(12).write(table);
    expect(out.batches, {1, 1, 2, 1, 1, 3});
    BOOST_TEST(out.files.at("00006") == "t\nx\nxxx\nx\n");
  }
}

BOOST_AUTO_TEST_CASE(a_file_changes_only_at_the_commit) {
  const Step csv = step("csv", "csv", {{"path", "a"}, {"mode", "append"}}).file("a", "n\n0");
  BOOST_TEST(csv.write(numbers).files.at("a") == "n\n0\n1\n2\n3\n4\n5\n");
  BOOST_TEST(csv.write_and_abort(numbers).files.at("a") == "n\n0");
}

BOOST_AUTO_TEST_CASE(a_gathering_transform_works_under_a_host_that_shares_nothing_out) {
  const Step sum = step("rows", "aggregate", {{"columns", map({{"total", "sum(n)"}})}}).chunk_rows(2);
  expect(sum.transform(numbers).table, {"total: int", {{15}}});
}

BOOST_AUTO_TEST_CASE(an_action_is_heard) {
  expect(step("actions", "log", {{"message", "hello"}}).act().log, {"hello"});
}

BOOST_AUTO_TEST_CASE(an_unmet_expectation_fails_and_shows_both) {
  BOOST_TEST(error_of([] { expect(Table{"t: text", {{"a"}}}, {"t: text", {{nullptr}}}); }) ==
             "expected\nt: text\n[null]\nbut found\nt: text\n[\"a\"]; ");
  BOOST_CHECK_THROW(expect_error([] {}, ""), Error);
  BOOST_CHECK_THROW(expect_error([] { throw failure("this"); }, "that"), Error);
  BOOST_TEST(run_tests({{"fails on purpose", [] { expect(1, 2); }}, {"passes", [] {}}}) == 1);
}

}  // namespace
}  // namespace weir::test
