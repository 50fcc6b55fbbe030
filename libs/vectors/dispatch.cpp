// What HWY_DYNAMIC_DISPATCH calls. CMakeLists.txt says why it is here.
#include <hwy/targets.h>

#include "vectors/x86_targets.hpp"

namespace hwy {

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

std::int64_t SupportedTargets() { return weir::x86_targets(); }

}  // namespace hwy
