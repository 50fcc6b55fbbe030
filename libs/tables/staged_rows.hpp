// The steps of steps.hpp for many rows at once, which wait in a table of their own.
//
// Rows with different keys give the same result together as one by one, unless the table lets them see each
// other: through a trigger, another unique index, or a foreign key to itself.
#pragma once

#include "tables/clauses.hpp"
#include "tables/database.hpp"

namespace weir::tables {

class StagedRows {
 public:
  /// `staging` is a table with the mapping's staged_columns(), and one more, `order`, that rises from row to
  /// row. Both are SQL. The mapping must have a key.
  StagedRows(Database& database, const Table& table, Mapping mapping, std::string staging, std::string order);

  /// Applies all the rows together. Where two have one key, it does nothing and gives nothing.
  std::optional<Changes> apply_together() const;
  /// The same, where it is known that no two have.
  Changes apply_distinct() const { return apply(""); }

  /// Where `order` numbers the rows: applies these in as few parts as their keys allow, or singly where
  /// `may_see_each_other`. If a statement fails, the caller must take back those before it.
  Changes apply_in_order(Range rows, bool may_see_each_other) const;

 private:
  // `chosen` is a condition on the staged rows, which are `s`. It is empty for all.
  bool repeats_a_key(const std::string& chosen) const;
  Changes apply(const std::string& chosen) const;
  std::uint64_t remove(const std::string& condition) const;
  std::uint64_t update(const Clauses& row, const std::string& condition) const;
  std::uint64_t insert(const Clauses& row, const std::string& chosen) const;

  Database& database_;
  const Table& table_;
  Mapping mapping_;
  Grammar grammar_;
  std::string stored_;  // The table, with its alias.
  std::string rows_;    // The staging table, with its alias.
  std::string order_;
};

}  // namespace weir::tables
