// docs/reference/functions.md is made from the declarations. WEIR_UPDATE_DOCS=1 rewrites it.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <fstream>
#include <set>

#include "expressions/function.hpp"
#include "expressions/signature.hpp"
#include "support/sample_table.hpp"

namespace {

using namespace weir::expressions;

std::string table_row(const Function& function) {
  const Signature signature(function.signature);
  std::string help(function.help);
  for (const auto alias : std::span(signature.names).subspan(1))
    help += fmt::format(" Also named `{}`.", alias);
  std::string row;
  for (const auto& cell : {"`" + signature.to_string() + "`", help,
                           fmt::format("`{}` is `{}`", function.example, function.example_value)}) {
    row += "| ";
    for (const char c : cell) row += c == '|' ? "\\|" : std::string(1, c);
    row += ' ';
  }
  return row + "|\n";
}

std::string reference_page() {
  std::string page = R"(# Functions

<!-- Made from libs/expressions/functions/ by the test "expressions", when WEIR_UPDATE_DOCS=1 is set. -->

[Expressions](../expressions.md) has the syntax and the operators. A null argument gives null, unless a function
says otherwise. In a signature, `?` marks an optional argument and `...` one or more. `number` is an `int`, a
`decimal` or a `float`, and `time` is a `date`, a `timestamp` or a `timestamptz`. Any number is taken where a
`float` is wanted. The examples' values are shown as JSON.
)";
  for (const Family* family : families()) {
    page += fmt::format("\n## {}\n\n| Function | Gives | Example |\n|---|---|---|\n", family->title);
    for (const auto& function : family->functions) page += table_row(function);
  }
  return page;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reference)

BOOST_AUTO_TEST_CASE(each_example_is_true_and_each_name_is_declared_once) {
  const weir::test::SampleTable table;
  std::set<std::string_view> names;
  for (const Family* family : families()) {
    for (const auto& function : family->functions) {
      BOOST_TEST_CONTEXT(function.example) {
        auto example = table.bind(std::string(function.example));
        BOOST_TEST(weir::test::outcomes(example, table.chunk).front() == function.example_value);
        for (const auto name : names_in(function.signature)) BOOST_TEST(names.insert(name).second);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_page_is_current) {
  const char* path = WEIR_SOURCE_DIR "/docs/reference/functions.md";
  const char* update = std::getenv("WEIR_UPDATE_DOCS");
  if (update && std::string_view(update) == "1") std::ofstream(path) << reference_page();
  std::ifstream file(path);
  const std::string committed(std::istreambuf_iterator<char>(file), {});
  BOOST_TEST((committed == reference_page()), path << " is stale: run this test with WEIR_UPDATE_DOCS=1");
}

BOOST_AUTO_TEST_SUITE_END()
