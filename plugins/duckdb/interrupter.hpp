// Ends a long query once the run is cancelled. DuckDB calls nothing back, so a thread keeps asking.
#pragma once

#include <thread>

#include "duckdb/connection.hpp"

namespace weir::duck {

class Interrupter {
 public:
  /// The connection must outlast it.
  Interrupter(Connection& connection, Services services);

  /// Gives what `work()` gives. An error that the interruption causes becomes the cancellation.
  template <class Work>
  auto watch(Work work) const {
    try {
      return work();
    } catch (const Error&) {
      services_.stop_if_cancelled();
      throw;
    }
  }

 private:
  Services services_;
  std::jthread thread_;
};

}  // namespace weir::duck
