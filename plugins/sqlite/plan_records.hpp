// The database's records of the plans whose rows it has.
#pragma once

#include "sqlite/connection.hpp"

namespace weir::sqlite {

struct PlanRecord {
  bool is_in(Connection& connection) const;
  /// Within the rows' transaction. Fails if it is there already.
  void add_to(Connection& connection) const;

  std::string plan;
  std::string step;
};

}  // namespace weir::sqlite
