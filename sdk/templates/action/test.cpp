#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step needing(const char* size) { return Plugin(WEIR_PLUGIN_FILE).step("@name@", {{"free", size}}); }

void says_how_much_is_free() { expect(needing("1 KiB").act().log.size(), 1); }

void fails_without_room() {
  expect_error([] { needing("900000 TiB").act(); }, "too little");
}

}  // namespace

int main() {
  return run_tests(
      {{"says how much is free", says_how_much_is_free}, {"fails without room", fails_without_room}});
}
