// The places at which a RowSource has said that a later run could go on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <weir/detail/linkage.hpp>

namespace weir::detail {

/// The source's thread adds them while the host's asks. There is always one, and their counts rise.
class Stops {
 public:
  /// Unless the host `saves_midway`, only the last matters.
  WEIR_APART Stops(std::string first_state, bool saves_midway) : saves_midway_(saves_midway) {
    stops_.push_back({0, std::move(first_state)});
  }

  WEIR_APART void add(std::uint64_t records, std::string state) {
    const std::scoped_lock lock(mutex_);
    if (!saves_midway_ || stops_.back().records == records) stops_.pop_back();
    stops_.push_back({records, std::move(state)});
  }

  WEIR_APART std::optional<std::uint64_t> next(std::uint64_t records) {
    const std::scoped_lock lock(mutex_);
    const auto is_earlier = [&](const Stop& stop) { return stop.records < records; };
    // libc++ 14 has no such algorithm in std::ranges.
    const auto stop = std::partition_point(stops_.begin(), stops_.end(), is_earlier);
    if (stop == stops_.end()) return std::nullopt;
    return stop->records;
  }

  /// Forgets those before the last one within `records`.
  WEIR_APART void reach(std::uint64_t records) {
    const std::scoped_lock lock(mutex_);
    while (stops_.size() > 1 && stops_[1].records <= records) stops_.pop_front();
  }

  /// Nothing if there is no stop just there.
  WEIR_APART std::optional<std::string> state_at(std::uint64_t records) {
    reach(records);
    const std::scoped_lock lock(mutex_);
    if (stops_.front().records != records) return std::nullopt;
    return stops_.front().state;
  }

 private:
  struct Stop {
    std::uint64_t records;
    std::string state;
  };

  bool saves_midway_;
  std::mutex mutex_;
  std::deque<Stop> stops_;
};

}  // namespace weir::detail
