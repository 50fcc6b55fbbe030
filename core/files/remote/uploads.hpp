// Files on their way to a store, which nobody sees before the commit.
#pragma once

#include <semaphore>

#include "files/remote/store.hpp"

namespace weir::core {

/// What all the stages of one store share.
struct Uploads {
  /// A closed file is sent while the next is written. Each holds a buffer until then.
  static constexpr std::ptrdiff_t most_finishing = 8;

  /// Throws for what needs more than an object store can do.
  void check(const std::string& path, const OutputSettings& settings) const;
  void discard(const Parcel& parcel) const;
  /// `settings` must outlive it.
  std::unique_ptr<Stage> stage(const OutputSettings& settings);

  const Store& store;
  /// Called for each file that is, or may be, no longer what it was.
  std::function<void(const std::string& path)> changed;
  std::counting_semaphore<most_finishing> room{most_finishing};
};

}  // namespace weir::core
