#include "duckdb/interrupter.hpp"

#include <condition_variable>

namespace weir::duck {
namespace {

void interrupt_when_cancelled(const std::stop_token& stop, RawConnection* connection, Services services) {
  constexpr std::chrono::milliseconds pause{50};
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
    if (services.cancelled()) duckdb_interrupt(connection);
  }
}

}  // namespace

Interrupter::Interrupter(Connection& connection, Services services)
    : services_(services), thread_(interrupt_when_cancelled, connection.raw(), services) {}

}  // namespace weir::duck
