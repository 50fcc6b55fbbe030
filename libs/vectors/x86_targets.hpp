// Which of Highway's targets this processor and its operating system can run.
#pragma once

#include <hwy/detect_targets.h>

#include <cstdint>

namespace weir {

inline std::int64_t x86_targets() {
  std::int64_t targets = HWY_SCALAR | HWY_EMU128;
  if (!__builtin_cpu_supports("ssse3")) return targets;
  targets |= HWY_SSSE3;
  if (!__builtin_cpu_supports("x86-64-v2") || !__builtin_cpu_supports("pclmul") ||
      !__builtin_cpu_supports("aes"))
    return targets;
  targets |= HWY_SSE4;
  if (!__builtin_cpu_supports("x86-64-v3")) return targets;
  targets |= HWY_AVX2;
  return __builtin_cpu_supports("x86-64-v4") ? targets | HWY_AVX3 : targets;
}

}  // namespace weir
