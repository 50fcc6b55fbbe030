#include <weir/test.hpp>

using namespace weir::test;

namespace {

const Table orders{"id: int, country: text", {{7, "SE"}, {8, "JP"}, {9, nullptr}, {10, "SE"}}};

Step step(const char* component) { return Plugin(WEIR_PLUGIN_FILE).step(component, {{"key", "country"}}); }

void tally_counts_at_the_end() {
  const Outcome out = step("tally").transform(orders);
  expect(out.table, orders);
  expect(out.outputs.at("counts"),
         {"key: text, count: int, first: list<int>", {{"JP", 1, list({2})}, {"SE", 2, list({1, 4})}}});
}

void among_keeps_known_keys() {
  const Outcome out = step("among").with("known", {"country: text", {{"SE"}, {nullptr}}}).transform(orders);
  expect(out.table.rows, {{7, "SE"}, {10, "SE"}});
}

}  // namespace

int main() {
  return run_tests({{"tally counts at the end", tally_counts_at_the_end},
                    {"among keeps known keys", among_keeps_known_keys}});
}
