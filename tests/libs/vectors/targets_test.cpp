#include <hwy/targets.h>

#include <boost/test/unit_test.hpp>

#include "vectors/x86_targets.hpp"

BOOST_AUTO_TEST_CASE(a_plugin_chooses_among_the_targets_that_highway_would) {
  constexpr std::int64_t compiled = HWY_SSSE3 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3;
  BOOST_TEST((weir::x86_targets() & compiled) == (hwy::SupportedTargets() & compiled));
}
