// The action `postgres_exec`.
#pragma once

#include <weir/action.hpp>

#include "postgres/address.hpp"
#include "postgres/statements.hpp"

namespace weir::pg {

class PostgresExec : public Action {
 public:
  static Description describe();
  static void check(const Options& options, Services services) { PostgresExec(options, services); }

  PostgresExec(const Options& options, Services services);

  void run() override;

 private:
  Services services_;
  Address address_;
  std::string sql_;
  std::vector<Statement> statements_;
};

}  // namespace weir::pg
