#include <filesystem>
#include <fstream>
#include <weir/test.hpp>

using namespace weir::test;
namespace fs = std::filesystem;

namespace {

const Table books{"title: text", {{"Emma"}, {"Kim"}, {nullptr}, {"Ulysses"}}};

Step step_with_empty_folder() {
  fs::remove_all("delivered");
  fs::create_directory("delivered");
  return Plugin(WEIR_PLUGIN_FILE).step("outbox", {{"folder", "delivered"}, {"column", "title"}});
}

std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void commits_batches() {
  const Outcome out = step_with_empty_folder().batch_rows(2).write(books);
  expect(out.batches, {2, 2});
  expect(out.rejects, {{3, "the value is null, or has several lines"}});
  expect(text_of("delivered/1/1.txt"), "Emma\nKim\n");
  expect(text_of("delivered/1/2.txt"), "Ulysses\n");
}

void keeps_earlier_deliveries() {
  const Step step = step_with_empty_folder();
  step.write({"title: text", {{"Emma"}}});
  step.write({"title: text", {{"Kim"}}});
  expect(text_of("delivered/1/1.txt"), "Emma\n");
  expect(text_of("delivered/2/1.txt"), "Kim\n");
}

void abort_leaves_nothing() {
  step_with_empty_folder().write_and_abort(books);
  expect(fs::is_empty("delivered"), true);
}

}  // namespace

int main() {
  return run_tests({{"commits batches", commits_batches},
                    {"keeps earlier deliveries", keeps_earlier_deliveries},
                    {"abort leaves nothing", abort_leaves_nothing}});
}
