// For a source that follows a database's log; abi/follow.h gives the rules. Its class lists tables,
// remembers, and has
//
//   static TextList survey_holdings(const Options&, Services, const HoldingsRequest&);
#pragma once

#include <weir/abi/follow.h>

#include <memory>
#include <weir/options.hpp>

namespace weir {

/// See weir_owner.
struct Owner {
  explicit Owner(const weir_owner& raw) : home(raw.home), job(raw.job ? raw.job : "") {}

  std::string home;
  std::string job;  // Empty for all the jobs of that home.
};

struct HoldingsRequest {
  Owner owner;
  TextList states;
  bool releases = false;
};

/// It lasts as long as the call of list_tables().
class Round {
 public:
  explicit Round(const weir_round& raw) : raw_(&raw) {}

  Owner owner() const { return Owner(raw_->owner); }
  bool only_looks() const { return raw_->only_looks != 0; }
  bool is_from_start() const { return raw_->is_from_start != 0; }
  void ask_for_another() const { *raw_->wants_another = 1; }

  /// The step's one T, which lasts until after the last round. It must not keep a Services.
  template <class T>
  T& kept() const {
    if (!raw_->kept->object) {
      *raw_->kept = {std::make_unique<T>().release(),
                     [](void* owned) { std::default_delete<T>()(static_cast<T*>(owned)); }};
    }
    return *static_cast<T*>(raw_->kept->object);
  }

 private:
  const weir_round* raw_;
};

}  // namespace weir
