// Trying a request again, after a pause that doubles each time.
#pragma once

#include <algorithm>
#include <chrono>
#include <thread>
#include <weir/services.hpp>

namespace weir {

using Seconds = std::chrono::duration<double>;

/// Throws Stopped if the run is cancelled meanwhile.
inline void pause_for(Seconds pause, Services services) {
  const auto until = std::chrono::steady_clock::now() + pause;
  for (auto now = std::chrono::steady_clock::now(); now < until; now = std::chrono::steady_clock::now()) {
    services.stop_if_cancelled();
    std::this_thread::sleep_for(std::min(Seconds(0.02), Seconds(until - now)));
  }
}

/// The attempts at one request.
class Retries {
 public:
  /// A server that asks for a longer wait is not tried again.
  static constexpr Seconds longest_wait{600};

  /// The option `retries`. Throws a mistake.
  static std::int64_t count_in(const Options& options) {
    const auto count = options.get<std::int64_t>("retries");
    if (count < 0) throw mistake("a count can't be negative").in_option("retries");
    return count;
  }

  /// The option `timeout`. Throws a mistake.
  static Seconds timeout_in(const Options& options) {
    const Seconds timeout(options.get<double>("timeout"));
    if (timeout < std::chrono::milliseconds(1) || timeout > std::chrono::hours(24))
      throw mistake("a time-out must be from 0.001 seconds to a day").in_option("timeout");
    return timeout;
  }

  Retries(std::int64_t most, Services services) : most_(most), services_(services) {}

  std::int64_t attempts() const { return attempts_; }

  /// After a failure. Waits, at least as long as the server has `asked`, and gives true; or gives up.
  bool wait(Seconds asked = {}) {
    services_.stop_if_cancelled();
    if (attempts_ > most_ || asked > longest_wait) return false;
    pause_for(std::max(pause_, asked), services_);
    pause_ = std::min(2 * pause_, longest_pause);
    ++attempts_;
    return true;
  }

  /// An attempt has got further than the last, so the count starts again.
  void note_progress() {
    attempts_ = 1;
    pause_ = first_pause;
  }

 private:
  static constexpr Seconds first_pause{0.5};
  static constexpr Seconds longest_pause{30};

  std::int64_t most_;
  Services services_;
  std::int64_t attempts_ = 1;
  Seconds pause_ = first_pause;
};

}  // namespace weir
