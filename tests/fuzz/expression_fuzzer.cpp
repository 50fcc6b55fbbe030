// Any text is either a mistake or an expression, and an expression gives a row the same value whatever other
// rows share its chunk.
#include <cstdlib>

#include "support/sample_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const weir::test::SampleTable table;
  std::optional<weir::expressions::Expression> expression;
  try {
    expression = table.bind({reinterpret_cast<const char*>(data), size});
  } catch (const weir::Error& error) {
    if (error.fault != weir::Fault::Mistake) std::abort();
    return 0;
  }
  std::vector<std::string> alone(table.chunk.rows);
  for (std::size_t row = 0; row < alone.size(); ++row) {
    alone[row] = weir::test::outcomes(*expression, table.chunk.slice(row, 1)).front();
    if (weir::utf8_prefix(alone[row]) != alone[row].size()) std::abort();
  }
  try {
    if (weir::test::outcomes(*expression, table.chunk) != alone) std::abort();
  } catch (const weir::expressions::TooLarge&) {
    return -1;
  }
  return 0;
}
