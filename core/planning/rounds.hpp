// What lasts from one round of a run to the next; see abi/follow.h.
#pragma once

#include <weir/abi/follow.h>

#include <map>
#include <string>

namespace weir::core {

struct Rounds {
  Rounds() = default;
  Rounds(const Rounds&) = delete;
  Rounds& operator=(const Rounds&) = delete;
  ~Rounds() { release(); }

  void release() {
    for (const auto& [step, resource] : kept) {
      if (resource.destroy) resource.destroy(resource.object);
    }
    kept.clear();
  }

  // As in weir_owner.
  std::string home;
  std::string job;
  bool is_first = true;
  bool only_looks = true;
  std::uint32_t wants_another = 0;
  std::map<std::string, weir_resource> kept;  // By the step's id.
};

}  // namespace weir::core
