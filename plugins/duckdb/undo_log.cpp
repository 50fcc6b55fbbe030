#include "duckdb/undo_log.hpp"

#include <fmt/core.h>

#include "duckdb/table.hpp"
#include "tables/names.hpp"

namespace weir::duck {

// A transaction's new rows are numbered upwards, from far above all stored ones.
void UndoLog::before_inserting(const DuckTable& table) {
  for (const auto& column : table.columns) {
    if (!equal_ignoring_case(column.name, "rowid")) continue;
    throw failure("in DuckDB, a table of records can't have a column named \"rowid\"")
        .with_hint("a \"rename\" step above this one gives it another name");
  }
  const std::string last = connection_.value("SELECT coalesce(max(rowid), -1) FROM " + table.sql);
  statements_.push_back(fmt::format("DELETE FROM {} WHERE rowid > {}", table.sql, last));
}

void UndoLog::before_changing(const DuckTable& table, const std::string& condition,
                              std::shared_ptr<const Offer> offer) {
  TextList stored;
  for (const auto& column : table.columns) {
    if (!column.is_generated) stored.push_back(column.name);
  }
  const std::string columns = tables::sql_names(stored);
  const std::string saved = fmt::format("temp.main._weir_undo{}", saved_tables_.size());
  connection_.run(fmt::format("CREATE TEMP TABLE {} AS SELECT {} FROM {} AS t WHERE {}", saved, columns,
                              table.sql, condition));
  saved_tables_.push_back(saved);
  offers_.push_back(std::move(offer));
  statements_.push_back(fmt::format("INSERT INTO {} ({}) SELECT * FROM {}", table.sql, columns, saved));
  statements_.push_back(fmt::format("DELETE FROM {} AS t WHERE {}", table.sql, condition));
}

void UndoLog::take_back() {
  for (; !statements_.empty(); statements_.pop_back()) connection_.change(statements_.back());
}

void UndoLog::forget() {
  for (const std::string& table : saved_tables_) connection_.run("DROP TABLE " + table);
}

}  // namespace weir::duck
