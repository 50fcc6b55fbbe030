// Times with no zone, on their way to a column of instants.
#pragma once

#include <cctz/time_zone.h>

#include <atomic>

#include "convert/convert.hpp"

namespace weir {

/// The clock by which one column's times were read. Many threads may use it at once.
class WallClock {
 public:
  /// With an empty `zone` it shows UTC. Throws a mistake for a name that the system's zone database lacks.
  explicit WallClock(const std::string& zone);

  /// `times` as timestamptz. A time that the zone skips or repeats is a misfit.
  Column instants(const Column& times, std::vector<Misfit>& misfits) const;
  /// The same for one time, which is that of `row`.
  std::int64_t instant_of(std::int64_t shown, std::uint32_t row, std::vector<Misfit>& misfits) const;
  /// What it shows at an instant. Nothing if no timestamp holds that.
  std::optional<std::int64_t> shown_at(std::int64_t instant) const;
  /// For a time of day: with no date, no zone but UTC says what offset is meant.
  std::optional<std::string> zone_unless_utc() const;

  /// Whether it has taken a time for UTC, with no zone to say so.
  bool has_assumed() const { return has_assumed_; }

 private:
  std::optional<cctz::time_zone> zone_;
  mutable std::atomic<bool> has_assumed_ = false;
};

}  // namespace weir
