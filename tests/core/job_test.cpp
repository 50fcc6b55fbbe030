// Reading a job: its JSON, sizes, parameters, wiring and secrets.
#include <boost/test/unit_test.hpp>
#include <weir/host.hpp>

#include "job/json_reader.hpp"
#include "job/spec.hpp"
#include "text/size_text.hpp"

namespace weir::core {
namespace {

constexpr std::string_view one_row = R"({"source": "rows", "rows": [{"a": 1}]})";

std::string job_with(std::string_view steps, std::string_view rest = "") {
  return "{" + std::string(rest) + R"("steps": [)" + std::string(one_row) + ",\n" + std::string(steps) + "]}";
}

/// The job is wrong, and the message has each of `says`.
std::string check_wrong(const std::string& json, const std::vector<std::string>& says,
                        const Context& context = {}) {
  const Report report = Host().run(Job::parse(json, "job.json"), context);
  BOOST_CHECK_MESSAGE(report.status == Status::WrongJob, json << " gave " << report.error());
  for (const auto& words : says) {
    BOOST_CHECK_MESSAGE(report.error().find(words) != std::string::npos, "no '" << words << "' in:\n"
                                                                                << report.error());
  }
  return report.error();
}

JobSpec spec_of(const std::string& json, const std::map<std::string, Setting>& params = {}) {
  static const Catalog catalog({});
  Secrets secrets;
  return read_job(Job::parse(json), catalog, params, secrets);
}

std::string links_of(const JobSpec& job, std::size_t step) {
  std::string text;
  for (const auto& link : job.steps[step].links)
    text += link.side + "<" + job.steps[link.step].id + "|" + link.output + "> ";
  return text;
}

}  // namespace

BOOST_AUTO_TEST_CASE(sizes_are_exact_and_rounded_down) {
  const std::map<std::string, std::uint64_t> sizes{
      {"10 B", 10},        {"1.2 KiB", 1228},  {"0.9 GiB", 966'367'641},
      {"500 kB", 500'000}, {"5MB", 5'000'000}, {"1 KB", 1000},
      {"4.35 kB", 4350},   {" 7 ", 7},         {"2 mib", 2'097'152}};
  for (const auto& [text, bytes] : sizes) BOOST_TEST(parse_size(text).value_or(0) == bytes, text);
  for (const char* bad :
       {"", "lots", "MB", "-1", "0", "0.5", "1 M", "1,5 MB", "1e30", "9999999999 TiB", "1 MB x"}) {
    BOOST_TEST(!parse_size(bad), bad);
  }
}

BOOST_AUTO_TEST_CASE(values_keep_their_places_and_their_digits) {
  const Setting root = read_json(
      "{ // one\n  \"a\": [ 1.50, /* two */ \"\\u00e9\",\n true,],\n\"b\":123456789012345678901234 ,}");
  BOOST_TEST(root.to_json() == R"({"a":[1.50,"é",true],"b":123456789012345678901234})");
  const auto place = [](Place at) { return std::to_string(at.line) + ":" + std::to_string(at.column); };
  const Setting& list = root.items[0];
  BOOST_TEST(place(list.key_place) + " " + place(list.place) == "2:3 2:8");
  BOOST_TEST(place(list.items[0].place) + " " + place(list.items[1].place) + " " +
                 place(list.items[2].place) ==
             "2:10 2:26 3:2");
  BOOST_TEST(place(root.items[1].place) == "4:5");
}

BOOST_AUTO_TEST_CASE(a_comment_may_stand_anywhere_but_in_a_string) {
  BOOST_TEST(read_json("// a\n/**/{/**/\"//\"/**/:/**/[1/**/,/**/\"/*\"]/**/}// z").to_json() ==
             R"({"//":[1,"/*"]})");
  check_wrong("{\n /* open", {"line 2, column 2", "never closed"});
}

BOOST_AUTO_TEST_CASE(what_is_not_a_job_gets_its_line_and_column) {
  check_wrong("", {"line 1, column 1", "no JSON"});
  check_wrong("[]", {"line 1, column 1", "a list"});
  check_wrong("{\n \"steps\": [{\"a\": 1 \"b\": 2}]}", {"line 2, column 20", "comma"});
  check_wrong("{\"steps\": [],\n \"steps\": []}", {"line 2, column 2", "repeated"});
  check_wrong("{\"steps\":\n[{}", {"the bracket on line 2"});
  check_wrong(std::string(100'000, '['), {"line 1, column 129", "deeper"});
  check_wrong(R"({"step": []})", {"did you mean \"steps\"?", "no steps"});
}

BOOST_AUTO_TEST_CASE(every_mistake_is_reported_with_the_nearest_name) {
  check_wrong(job_with(R"({"transform": "explode", "colum": "a"},
                          {"transform": "limit", "rows": "many"},
                          {"destination": "cvs"},
                          {"destination": "csv", "path": "x", "batch": {"max_size": "lots"}})"),
              {"line 2, column 26", "did you mean \"column\"?", "line 3", "whole number",
               "did you mean \"csv\"?", "lots"});
  check_wrong(job_with(R"({"tranform": "flatten"})"), {"did you mean \"transform\"?"});
  check_wrong(job_with(R"({"transform": "flatten", "host": {"chunk_rows": 0}})"),
              {"chunk_rows", "at least 1"});
}

BOOST_AUTO_TEST_CASE(sources_that_follow_one_another_form_one_stream) {
  const JobSpec job = spec_of(job_with(R"({"source": "rows", "rows": []}, {"destination": "csv", "path": "a"},
      {"transform": "flatten"})"));
  BOOST_TEST(links_of(job, 2) == "<rows|> <rows_2|> ");
  BOOST_TEST(links_of(job, 3) == "<rows|> <rows_2|> ");
}

BOOST_AUTO_TEST_CASE(steps_read_what_is_above_them_unless_told) {
  const JobSpec job = spec_of(job_with(R"({"source": "rows", "rows": []}, {"destination": "csv", "path": "a"},
      {"id": "x.y", "transform": "route", "outputs": {"z": "true"}},
      {"transform": "lookup", "on": "a", "from": ["x.y.z", "rows_2"], "with": {"table": "rows"}},
      {"destination": "csv", "path": "b"})"));
  // The lookup reads `rows` through "with", so it doesn't join its neighbour's stream.
  BOOST_TEST(links_of(job, 2) == "<rows_2|> ");
  BOOST_TEST(links_of(job, 3) == "<rows_2|> ");
  BOOST_TEST(links_of(job, 4) == "table<rows|> <x.y|z> <rows_2|> ");
  BOOST_TEST(job.steps[5].id + links_of(job, 5) == "csv_2<lookup|> ");
}

BOOST_AUTO_TEST_CASE(wrong_wiring_is_refused) {
  check_wrong(job_with(R"({"transform": "flatten", "from": "rws"})"), {"did you mean \"rows\"?"});
  check_wrong(job_with(R"({"transform": "flatten", "from": "rows.more"})"), {"no output \"more\""});
  check_wrong(
      job_with(R"({"id": "a", "transform": "flatten", "from": "b"}, {"id": "b", "transform": "flatten"})"),
      {R"(cycle: "a" reads "b", which reads "a")"});
  check_wrong(job_with(R"({"transform": "route", "outputs": {"x": "true"}}, {"transform": "flatten"})"),
              {"\"route.rest\""});
  check_wrong(job_with(R"({"transform": "flatten", "with": {"x": "rows"}})"), {"no side input"});
  check_wrong(job_with(R"({"source": "rows", "rows": [{"a": 0.5}]}, {"transform": "flatten"})"),
              {"float", "int", "cast"});
  check_wrong(job_with(R"({"id": "a", "transform": "flatten"}, {"id": "a", "transform": "flatten"})"),
              {"two steps"});
}

BOOST_AUTO_TEST_CASE(parameters_are_replaced_once_and_read_by_the_options_type) {
  const std::string json =
      job_with(R"({"transform": "limit", "rows": "${n}"}, {"transform": "select", "columns": "${names}"},
      {"destination": "csv", "path": "$${n}-${n}-${odd}", "header": "${flag}"})",
               R"("params": {"n": 5, "names": null, "odd": "", "flag": true},)");
  const JobSpec job = spec_of(
      json, {{"n", Setting::word("7")}, {"names", Setting::word("a,b")}, {"odd", Setting::word("${n}")}});
  BOOST_TEST(job.params.to_json() == R"({"n":7,"names":"a,b","odd":"${n}","flag":true})");
  BOOST_TEST(job.steps[1].options.find("rows")->to_json() == "7");
  BOOST_TEST(job.steps[2].options.find("columns")->to_json() == R"(["a","b"])");
  BOOST_TEST(job.steps[3].options.find("path")->text == "${n}-7-${n}");

  check_wrong(json, {"\"names\" is required"});
  check_wrong(json, {"takes a number", "no parameter \"nams\""},
              {.params = {{"n", Setting::word("x")}, {"nams", "a"}}});
  check_wrong(job_with(R"({"transform": "filter", "where": "a > ${n}"})"), {":n"});
  check_wrong(job_with(R"({"transform": "explode", "column": "${error}"})"), {"on_error"});
  check_wrong(job_with(R"({"transform": "explode", "column": "${env.WEIR_NOT_SET}"})"), {"WEIR_NOT_SET"});
}

BOOST_AUTO_TEST_CASE(passwords_are_masked) {
  const Secrets none;
  BOOST_TEST(none.mask("at postgres://me:p@s/s@host/db now") == "at postgres://me:***@host/db now");
  BOOST_TEST(none.mask("postgres:///db?password=x&a=b password='a b'") ==
             "postgres:///db?password=***&a=b password='***'");
  BOOST_TEST(none.mask("http://host:8080/me@home http://me@host") ==
             "http://host:8080/me@home http://me@host");
  Secrets known;
  known.add_passwords_in("x://me:s%20cret@host");
  BOOST_TEST(known.mask("bad s cret, or s%20cret") == "bad ***, or ***");
}

BOOST_AUTO_TEST_CASE(an_excerpt_of_the_job_shows_no_secret) {
  const std::string message = check_wrong(
      job_with(
          R"({"destination": "http", "headers": {"X": "token-123"}, "retrys": 1, "url": "http://a:hunter2@b"})"),
      {"retries"});
  BOOST_TEST(message.find("token-123") == std::string::npos);
  BOOST_TEST(message.find("hunter2") == std::string::npos);
}

}  // namespace weir::core
