// Publishes the files that the shards have written for one destination.
#pragma once

#include "planning/node.hpp"
#include "sharding/summary.hpp"

namespace weir::core {

/// A repeat passes over the files that an earlier attempt has published.
class Publisher {
 public:
  /// Takes over the destination's output, and stands its instance down. Throws, with nothing changed, if a
  /// file is missing or in the way. With `has_begun`, an earlier attempt may have published some.
  Publisher(Node& destination, std::span<const StepParcel> parcels, bool has_begun);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;

  /// Also removes the other files of the sets.
  void publish();

 private:
  OutputSettings settings_;
  std::unique_ptr<Stage> stage_;
};

/// Throws a failure unless each of a shard's files still waits, or has been published.
void check_parcels(Plan& plan, std::span<const StepParcel> parcels);

}  // namespace weir::core
