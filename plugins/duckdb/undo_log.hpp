// What stands in for a savepoint, which DuckDB lacks: the statements that take back each write since a mark.
#pragma once

#include "duckdb/connection.hpp"
#include "duckdb/offer.hpp"

namespace weir::duck {

class DuckTable;

class UndoLog {
 public:
  explicit UndoLog(Connection& connection) : connection_(connection) {}

  /// Comes before rows are added to the table.
  void before_inserting(const DuckTable& table);
  /// Comes before a write that changes or adds only rows for which `condition` holds. In that, the table is
  /// `t`, and the offer may be read.
  void before_changing(const DuckTable& table, const std::string& condition,
                       std::shared_ptr<const Offer> offer);

  void take_back();
  /// The last call.
  void forget();

 private:
  Connection& connection_;
  TextList statements_;  // The last is run first.
  TextList saved_tables_;
  std::vector<std::shared_ptr<const Offer>> offers_;
};

}  // namespace weir::duck
