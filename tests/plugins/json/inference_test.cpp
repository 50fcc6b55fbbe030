#include <boost/test/unit_test.hpp>
#include <random>

#include "framing.hpp"
#include "records/survey.hpp"

namespace weir::test {
namespace {

json::Shape shape_of(const std::string& lines, json::Appearance start = {}) {
  const Buffer padded = with_hostile_padding(lines);
  return json::survey(json::line_layout(std::nullopt)->records_of({0, 0, 1, padded.view()}), start, {}).shape;
}

std::string type_of(const std::vector<std::string>& values) {
  std::string lines;
  for (const auto& value : values) lines += "{\"v\": " + value + "}\n";
  return shape_of(lines).fields().at(0).type.to_string();
}

BOOST_AUTO_TEST_CASE(numbers_get_the_first_type_that_holds_them_all) {
  BOOST_TEST(type_of({"1", "-9223372036854775808", "null"}) == "int");
  BOOST_TEST(type_of({"1", "2.5", "1e300"}) == "float");
  BOOST_TEST(type_of({"0.30000000000000004", "9007199254740992"}) == "float");
  BOOST_TEST(type_of({"9223372036854775808"}) == "decimal(38,0)");
  BOOST_TEST(type_of({"0.5", "9007199254740993"}) == "decimal(18,1)");
  BOOST_TEST(type_of({"0.5", "1152921504606846976"}) ==
             "decimal(38,1)");  // As a float it is written ...7000.
  BOOST_TEST(type_of({"0.12345678901234567890123", "10", "1e-30"}) == "decimal(38,30)");
  BOOST_TEST(type_of({"0." + std::string(38, '1'), "0"}) == "decimal(38,38)");
  BOOST_TEST(type_of({std::string(39, '1')}) == "json");
  BOOST_TEST(type_of({"1e400"}) == "json");
}

BOOST_AUTO_TEST_CASE(values_with_no_one_shape_are_json) {
  BOOST_TEST(type_of({R"("2025-03-04")"}) == "text");
  BOOST_TEST(type_of({"1", R"("1")"}) == "json");
  BOOST_TEST(type_of({"{}", "{}"}) == "json");
  BOOST_TEST(type_of({R"({"a\u0000": 1, "b": 2})"}) == "json");
  BOOST_TEST(type_of({"[]", "[true]"}) == "list<bool>");
  BOOST_TEST(type_of({R"({"b": 1})", R"({"a": [1, "x"]})"}) == "struct<b: int, a: list<json>>");
  BOOST_TEST(shape_of("{\"v\": null}\n").fields().at(0).type.is_untyped());
}

BOOST_AUTO_TEST_CASE(overridden_and_malformed_values_count_for_nothing) {
  BOOST_TEST(type_of({R"({"a": "x", "a": 1})"}) == "struct<a: int>");
  BOOST_TEST(type_of({"1", R"("x" "malformed")"}) == "int");
}

BOOST_AUTO_TEST_CASE(types_stop_at_32_levels_counting_the_record) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + "1" + std::string(depth, ']');
  };
  BOOST_TEST(type_of({nested(31)}).ends_with("<int" + std::string(31, '>')));
  BOOST_TEST(type_of({nested(32)}).ends_with("<json" + std::string(31, '>')));
}

BOOST_AUTO_TEST_CASE(blocks_merge_to_one_result_in_any_order) {
  const std::array<std::string, 9> values = {
      "null",        "1",         "2.5", "9007199254740993", "[]", R"([{"p":1}])", R"([{"q":1,"p":0.5}])",
      R"({"q":""})", R"({"p":1})"};
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    std::string all;
    std::vector<json::Shape> shapes;
    for (std::size_t block = 0; block < 6; ++block) {
      std::string lines;
      for (int line = 0; line < 2; ++line) {
        lines += "{\"" + std::to_string(random() % 6) + "\":" + values[random() % values.size()] + "}\n";
      }
      shapes.push_back(shape_of(lines, {block / 2, block % 2}));
      all += lines;
    }
    std::shuffle(shapes.begin(), shapes.end(), random);
    json::Shape merged;
    std::size_t keys = 0;
    for (const auto& shape : shapes) keys += merged.merge(shape);
    BOOST_REQUIRE_EQUAL(merged.type().to_string(), shape_of(all).type().to_string());
    BOOST_REQUIRE_EQUAL(keys, shape_of(all).key_count());
  }
}

}  // namespace
}  // namespace weir::test
