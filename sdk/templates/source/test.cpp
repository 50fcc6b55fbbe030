#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step step(const Entries& options) { return Plugin(WEIR_PLUGIN_FILE).step("@name@", options); }

void counts() {
  const Outcome out = step({{"count", 3}}).read();
  expect(out.table, {"number: int, parity: text", {{1, "odd"}, {2, "even"}, {3, "odd"}}});
}

void refuses_a_negative_count() {
  expect_error([] { step({{"count", -1}}).read(); }, "negative");
}

}  // namespace

int main() { return run_tests({{"counts", counts}, {"refuses a negative count", refuses_a_negative_count}}); }
