#pragma once

#include <hwy/targets.h>

#include <boost/test/unit_test.hpp>

namespace weir::test {

/// Runs `body` with the vector code of each instruction set that this processor has, the scalar one included.
template <class Body>
void on_every_target(Body body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    BOOST_TEST_CONTEXT(hwy::TargetName(target)) { body(); }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace weir::test
