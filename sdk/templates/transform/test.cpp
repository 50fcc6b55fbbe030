#include <weir/test.hpp>

using namespace weir::test;

namespace {

Step step() { return Plugin(WEIR_PLUGIN_FILE).step("@name@", {{"column", "email"}}); }

void adds_the_domain() {
  const Outcome out = step().transform({"id: int, email: text", {{1, "sales@example.com"}, {2, nullptr}}});
  expect(out.table, {"id: int, email: text, domain: text",
                     {{1, "sales@example.com", "example.com"}, {2, nullptr, nullptr}}});
}

void rejects_what_is_no_address() {
  const Outcome out = step().transform({"email: text", {{"sales@example.com"}, {"none"}}});
  expect(out.rejects, {{2, "\"none\" has no @"}});
}

void needs_text() {
  expect_error([] { step().transform({"email: int", {}}); }, "not text");
}

}  // namespace

int main() {
  return run_tests({{"adds the domain", adds_the_domain},
                    {"rejects what is no address", rejects_what_is_no_address},
                    {"needs text", needs_text}});
}
