#include <filesystem>
#include <weir/test/file_system.hpp>

using namespace weir::test;

namespace {

Step on_empty_folder() {
  std::filesystem::remove_all("store");
  std::filesystem::create_directory("store");
  return Plugin(WEIR_PLUGIN_FILE).step("@name@", {{"root", "store"}});
}

void reads_what_it_wrote() {
  const Mounted files(on_empty_folder());
  files.write("@name@://books/2025/emma.txt", "Emma");
  expect(files.read("@name@://books/2025/emma.txt"), "Emma");
  expect(files.list("@name@://books"), {"2025/"});
}

void shows_nothing_of_an_aborted_upload() {
  const Mounted files(on_empty_folder());
  files.create("@name@://kim.txt")->write("Kim");
  expect(files.stat("@name@://kim.txt").has_value(), false);
}

}  // namespace

int main() {
  return run_tests({{"reads what it wrote", reads_what_it_wrote},
                    {"shows nothing of an aborted upload", shows_nothing_of_an_aborted_upload}});
}
