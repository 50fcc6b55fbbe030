#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step step(const Entries& widths = {{"sku", 3}, {"name", 6}}) {
  return Plugin(WEIR_PLUGIN_FILE).step("fixed_width", {{"widths", map(widths)}});
}

void reads_files_in_order() {
  const Outcome out = step().file("b.fwf", "c3 nut").file("a.fwf", "a1  bolt \r\n\nb2\nÅÄÖbrädan\n").read();
  expect(out.table,
         {"sku: text, name: text", {{"a1", "bolt"}, {"b2", nullptr}, {"ÅÄÖ", "brädan"}, {"c3", "nut"}}});
}

void rejects_lines_that_dont_fit() {
  const Outcome out = step().file("-", "a1 washers\nb2 nut\nc3 \xFF\n").read();
  expect(out.table.rows, {{"b2", "nut"}});
  expect(out.rejects, {{1, "\"s\" lies beyond the last field"}, {3, "the line is not UTF-8"}});
}

void reads_lines_across_blocks() {
  Table expected{"sku: text, name: text", {}};
  std::string lines;
  for (int i = 0; i < 20'000; ++i) {
    lines += "a1 " + std::to_string(i) + "\r\n";
    expected.rows.push_back({"a1", std::to_string(i)});
  }
  expect(step().chunk_rows(1000).file("a.fwf", lines).read().table, expected);
}

void refuses_an_empty_field() {
  expect_error([] { step({{"sku", 0}}).read(); }, "under 1");
}

}  // namespace

int main() {
  return run_tests({{"reads files in order", reads_files_in_order},
                    {"rejects lines that don't fit", rejects_lines_that_dont_fit},
                    {"reads lines across blocks", reads_lines_across_blocks},
                    {"refuses an empty field", refuses_an_empty_field}});
}
