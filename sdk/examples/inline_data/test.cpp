#include <weir/test/file_system.hpp>

using namespace weir::test;

namespace {

void serves_what_the_url_holds() {
  const Mounted files(Plugin(WEIR_PLUGIN_FILE).step("inline_data"));
  expect(files.read("inline://id|1/a.csv"), "id\n1\n");
  expect(files.read({.path = "inline://id|1/a.csv", .version = "", .offset = 3, .count = 1}), "1");
  expect(files.stat("inline://a.csv").has_value(), false);
}

}  // namespace

int main() { return run_tests({{"serves what the URL holds", serves_what_the_url_holds}}); }
