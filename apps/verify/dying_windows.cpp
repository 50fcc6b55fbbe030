#include <cstdlib>

#include "answer.hpp"
#include "dying.hpp"

namespace weir::verifying {

void in_a_process_that_dies(const std::function<void()>& /*body*/) {
  skip("Windows can't copy a process to kill it");
}

void die() { std::abort(); }

}  // namespace weir::verifying
