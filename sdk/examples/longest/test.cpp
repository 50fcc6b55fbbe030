#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step longest() { return Plugin(WEIR_PLUGIN_FILE).step("longest", {{"column", "title"}}); }

void is_the_same_however_it_is_cut() {
  for (const std::uint32_t rows : {1, 2, 100}) {
    const Table titles{"title: text", {{"Kim"}, {nullptr}, {"Emma"}, {"Nana"}}};
    expect(longest().chunk_rows(rows).transform(titles).table, {"longest: text, count: int", {{"Emma", 3}}});
  }
}

void has_a_row_for_no_rows() {
  expect(longest().transform({"title: text", {}}).table, {"longest: text, count: int", {{nullptr, 0}}});
}

}  // namespace

int main() {
  return run_tests({{"is the same however it is cut", is_the_same_however_it_is_cut},
                    {"has a row for no rows", has_a_row_for_no_rows}});
}
