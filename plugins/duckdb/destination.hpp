// The destination `duckdb`.
#pragma once

#include "duckdb/database.hpp"
#include "tables/destination.hpp"

namespace weir::duck {

class DuckDestination final : public tables::TableDestination {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static WriteTarget target(const Options& options, Services services);
  static std::unique_ptr<StateKeeper> state_keeper(const Options& options, Services services);

  DuckDestination(const Options& options, DestinationSetup& setup);

 private:
  tables::Store& find_store() override { return database_.store(); }

  DuckDatabase& database_;
};

}  // namespace weir::duck
