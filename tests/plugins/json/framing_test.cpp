#include "framing.hpp"

#include <boost/json/parse.hpp>
#include <boost/test/unit_test.hpp>
#include <random>

#include "records/structure.hpp"
#include "support/every_target.hpp"

namespace weir::test {
namespace {

using Records = decltype(Framed::records);

std::uint64_t slow_line_ends(std::string_view text) {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) ++count;
  }
  return count;
}

/// 0 where it doesn't end.
std::size_t slow_container_size(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
    if (in_string) continue;
    if (c == '[' || c == '{') ++depth;
    if (c != ']' && c != '}') continue;
    --depth;
    if (depth == 0) return i + 1;
  }
  return 0;
}

/// Writes documents whose records lie at /a~1b/1/data, among decoys, and notes where each record is.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {
    for (std::size_t documents = 1 + random_() % 3; documents > 0; --documents) {
      const std::size_t start = text.size();
      document();
      const auto judged = boost::json::parse(text.substr(start)).at_pointer("/a~1b/1/data");
      if (judged.is_array())
        values.insert(values.end(), judged.get_array().begin(), judged.get_array().end());
      if (judged.is_object()) values.push_back(judged);
    }
  }

  std::string text;
  Records records;
  std::vector<boost::json::value> values;

 private:
  const char* any(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  void put(std::initializer_list<std::string_view> tokens) {
    for (const auto token : tokens)
      text.append(any({"", "", "", " ", "\n", "\r\n", "\r", "\t"})).append(token);
  }

  void container(bool object, int depth) {
    put({object ? "{" : "["});
    for (std::size_t i = 0, size = random_() % 4; i < size; ++i) {
      if (i > 0) put({","});
      if (object) put({any({R"("data")", R"("a/b")", R"("}")"}), ":"});
      value(depth + 1);
    }
    put({object ? "}" : "]"});
  }

  void value(int depth = 0) {
    if (depth < 3 && random_() % 2 == 0) {
      container(random_() % 2 == 0, depth);
      return;
    }
    put({any({"null", "true", "-12.5e3", "1234", R"("")", R"("]},[")", R"("\\")", R"("\"\u00e9é\\\"")"})});
  }

  void record(bool object) {
    const std::size_t before = text.size();
    if (object) {
      container(true, 0);
    } else {
      value();
    }
    const std::size_t start = text.find_first_not_of(" \t\r\n", before);
    records.emplace_back(1 + slow_line_ends(text.substr(0, start)), text.substr(start));
  }

  void data() {
    const std::size_t size = random_() % 7;
    if (size == 6) {
      put({"null"});
      return;
    }
    if (size == 5) {
      record(true);
      return;
    }
    put({"["});
    for (std::size_t i = 0; i < size; ++i) {
      if (i > 0) put({","});
      record(false);
    }
    put({"]"});
  }

  void document() {
    put({"{", R"("data")", ":"});
    value();
    put({",", any({R"("a/b")", R"("a\/\u0062")"}), ":", "["});
    value();
    put({",", "{", R"("data")", ":"});
    data();
    put({",", R"("more")", ":"});
    value();
    put({"}", ",", "{", R"("data")", ":", "[", "0", "]", "}", "]", "}", ""});
  }

  std::mt19937 random_;
};

std::unique_ptr<json::Layout> documents(std::string_view at) {
  return json::document_layout(json::Pointer::parse(at));
}

void expect_at_every_size(const json::Layout& layout, std::string_view text, const Records& expected) {
  for (std::size_t piece = 1; piece <= text.size(); ++piece) {
    const Framed framed =
        frame(layout, text, piece, piece % 3 == 0 ? std::optional(1 + piece % 2) : std::nullopt);
    BOOST_REQUIRE_MESSAGE(!framed.error && framed.records == expected,
                          "in pieces of " << piece << ": " << text);
  }
}

void expect_error(std::string_view at, std::string_view text, std::uint64_t line, std::string_view says) {
  for (std::size_t piece = 1; piece <= text.size(); ++piece) {
    const Error error = frame(*documents(at), text, piece).error.value_or(bug("no error"));
    const std::string told = error.message + "; " + error.hint;
    BOOST_REQUIRE_MESSAGE(error.fault == Fault::Failure && error.line == line && told.find(says) != told.npos,
                          text << " gave, on line " << error.line << ": " << told);
  }
}

BOOST_AUTO_TEST_CASE(every_instruction_set_measures_as_a_plain_loop_does) {
  on_every_target([] {
    std::mt19937 random(5);
    for (int round = 0; round < 3000; ++round) {
      const std::string_view alphabet = round % 2 == 0 ? "[]{}\"\\\r\n" : "]}[\"\\\\\\\r\n  abc;=é";
      std::string text(1 + random() % 6, '[');
      for (std::size_t size = random() % 300; size > 0; --size) text += alphabet[random() % alphabet.size()];
      const Buffer padded = with_hostile_padding(text);
      const auto extent = json::measure_container(padded.view()).value_or(json::Extent());
      BOOST_REQUIRE_EQUAL(extent.size, slow_container_size(text));
      BOOST_REQUIRE_EQUAL(extent.lines, slow_line_ends(text.substr(0, extent.size)));
      BOOST_REQUIRE_EQUAL(json::count_line_ends(padded.view()), slow_line_ends(text));
    }
  });
}

BOOST_AUTO_TEST_CASE(records_are_those_at_the_pointer_however_the_text_arrives) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Writer written(seed);
    BOOST_REQUIRE_EQUAL(written.records.size(), written.values.size());
    for (std::size_t i = 0; i < written.values.size(); ++i) {
      BOOST_REQUIRE(boost::json::parse(written.records[i].second) == written.values[i]);
    }
    expect_at_every_size(*documents("/a~1b/1/data"), written.text, written.records);
  }
}

BOOST_AUTO_TEST_CASE(without_a_pointer_an_array_is_its_records_and_any_other_document_is_one) {
  expect_at_every_size(
      *documents(""), "[1,[2],\n{}][]{\"a\":[3]}\r\n\"x\" 45\rnull",
      {{1, "1"}, {1, "[2]"}, {2, "{}"}, {2, R"({"a":[3]})"}, {3, R"("x")"}, {3, "45"}, {4, "null"}});
}

BOOST_AUTO_TEST_CASE(a_malformed_record_is_still_a_record) {
  expect_at_every_size(*documents(""), "[{a:1},NaN,\"x\ny\",2]",
                       {{1, "{a:1}"}, {1, "NaN"}, {1, "\"x\ny\""}, {2, "2"}});
}

BOOST_AUTO_TEST_CASE(lines_end_in_three_ways_and_blank_ones_are_skipped) {
  expect_at_every_size(*json::line_layout(std::nullopt), "\n1\r\n \t\r\n[2]\r{\n\r\r3",
                       {{2, "1"}, {4, "[2]"}, {5, "{"}, {8, "3"}});
  expect_at_every_size(*json::line_layout(json::Pointer::parse("/d")),
                       "{\"d\":[1,2]}\n{\"d\":[3]\n{\"d\":[4]}",
                       {{1, "1"}, {1, "2"}, {2, R"({"d":[3])"}, {3, "4"}});
}

BOOST_AUTO_TEST_CASE(what_lies_around_the_records_must_be_json) {
  expect_error("/d", "{\"x\":tru,\"d\":[1]}", 1, "tru");
  expect_error("/d", "{\"d\":[1],\n\"x\":\"\\q\"}", 2, "no escape");
  expect_error("/d", "{\"d\":[1],\n\"x\":\"\xE9\"}", 2, "not UTF-8");
  expect_error("/d", "{\"d\":[1],\n\"x\":[1}}", 2, "a comma or ]");
  expect_error("/d", "{\"d\":[1],\n\"x\":[", 2, "cut off");
  expect_error("", "[{},\n{\"a\":\n1", 3, "cut off");
  expect_error("", "[{}\n{}]", 2, "a comma or ]");
  expect_error("", "[{},\n]", 2, "no comma before a closing bracket");
  expect_error("", "[\n{\"a\":\"x},\n{\"a\":\"y\"}]", 2, "not closed on its line");
}

BOOST_AUTO_TEST_CASE(a_pointer_must_lead_to_one_place_in_every_document) {
  expect_error("/dat", R"({"meta":1,"data":[]})", 1, R"(did you mean "data"?)");
  expect_error("/d", "{\"d\":[1]}\n{\"e\":[1]}", 2, "matches nothing");
  expect_error("/d/2", R"({"d":[[],[]]})", 1, "an array of 2 has no element");
  expect_error("/d/e", R"({"d":null})", 1, "needs an object or an array");
  expect_error("/d", R"({"d":7})", 1, "needs an array of records");
  expect_error("/d", "{\"d\":[1],\n\"d\":[2]}", 2, "is repeated");
}

}  // namespace
}  // namespace weir::test
