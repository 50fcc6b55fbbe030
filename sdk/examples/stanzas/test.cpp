#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step stanzas(Entries options = {}) { return Plugin(WEIR_PLUGIN_FILE).step("stanzas", std::move(options)); }

void infers_the_types() {
  const Outcome out = stanzas()
                          .file("a", "sku: 007\ncount: 3\n\n\nsku: 8\nday: 2025-03-04\n")
                          .file("b", "count: \nprice: 1.50\n")
                          .read();
  expect(out.table, {"sku: text, count: int, day: date, price: decimal(18,2)",
                     {{"007", 3, nullptr, nullptr},
                      {"8", nullptr, "2025-03-04", nullptr},
                      {nullptr, nullptr, nullptr, "1.50"}}});
}

void sets_bad_records_aside() {
  const Outcome out =
      stanzas({{"types", map({{"n", "int"}})}}).file("-", "n: 1\n\nn: one\n\nn\nm: 2\n\nn: 4\n").read();
  expect(out.table, {"n: int", {{1}, {4}}});
  expect(out.rejects, {{3, "\"one\" is not an int"}, {5, "\"n\" is not a name and a value"}});
}

void writes_every_type() {
  const Outcome out = stanzas().write({"day: date, tags: list<text>", {{"2025-03-04", list({"a"})}}});
  expect(out.files.at("out"), "day: 2025-03-04\ntags: [\"a\"]\n");
}

}  // namespace

int main() {
  return run_tests({{"infers the types", infers_the_types},
                    {"sets bad records aside", sets_bad_records_aside},
                    {"writes every type", writes_every_type}});
}
