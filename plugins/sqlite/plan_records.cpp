#include "sqlite/plan_records.hpp"

namespace weir::sqlite {

bool PlanRecord::is_in(Connection& connection) const {
  return connection.integer("SELECT 1 FROM main.sqlite_master WHERE name = '_weir_commits'") != 0 &&
         connection.integer("SELECT 1 FROM main._weir_commits WHERE plan = ? AND step = ?", {plan, step}) !=
             0;
}

void PlanRecord::add_to(Connection& connection) const {
  connection.execute(
      "CREATE TABLE IF NOT EXISTS main._weir_commits "
      "(plan TEXT NOT NULL, step TEXT NOT NULL, committed_at TEXT NOT NULL, PRIMARY KEY (plan, step))");
  connection
      .prepare("INSERT INTO main._weir_commits VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))", {plan, step})
      .step();
}

}  // namespace weir::sqlite
