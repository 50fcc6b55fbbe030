#include <weir/test.hpp>

using namespace weir::test;

namespace {

void makes_a_row_for_each_word() {
  const Step words = Plugin(WEIR_PLUGIN_FILE).step("words", {{"column", "title"}});
  const Outcome out =
      words.transform({"id: int, title: text", {{1, "Moby Dick"}, {2, nullptr}, {3, " Kim"}}});
  expect(out.table, {"id: int, title: text, word: text",
                     {{1, "Moby Dick", "Moby"}, {1, "Moby Dick", "Dick"}, {3, " Kim", "Kim"}}});
}

}  // namespace

int main() { return run_tests({{"makes a row for each word", makes_a_row_for_each_word}}); }
