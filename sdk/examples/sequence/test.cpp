#include <weir/test.hpp>

using namespace weir::test;

namespace {

Outcome read_to(int count) { return Plugin(WEIR_PLUGIN_FILE).step("sequence", {{"count", count}}).read(); }

void counts_across_splits() {
  expect(read_to(5).table, {"n: int", {{1}, {2}, {3}, {4}, {5}}});
  expect(read_to(0).table, {"n: int", {}});
}

void refuses_a_negative_count() {
  expect_error([] { read_to(-1); }, "negative");
}

}  // namespace

int main() {
  return run_tests({{"counts across splits", counts_across_splits},
                    {"refuses a negative count", refuses_a_negative_count}});
}
