#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step step(const char* path) {
  return Plugin(WEIR_PLUGIN_FILE).step("@name@", {{"path", path}, {"column", "title"}});
}

const Table books{"id: int, title: text", {{1, "Emma"}, {2, nullptr}, {3, "Kim"}, {4, "Ulysses"}}};

void writes_lines() {
  const Outcome out = step("titles.txt").write(books);
  expect(out.files, {{"titles.txt", "Emma\nKim\nUlysses\n"}});
  expect(out.rejects, {{2, "a null is not a line"}});
}

void writes_a_file_for_each_batch() {
  const Outcome out = step("{batch}.txt").batch_size(10).write(books);
  expect(out.files, {{"00001.txt", "Emma\nKim\n"}, {"00002.txt", "Ulysses\n"}});
}

}  // namespace

int main() {
  return run_tests(
      {{"writes lines", writes_lines}, {"writes a file for each batch", writes_a_file_for_each_batch}});
}
