// Finding the rows that a table would refuse, before it sees them. DuckDB has no savepoints, so one refused
// row would take the whole transaction with it.
//
// The answer for one row is exact. Among several, a row may be blamed that an earlier one would make good.
#pragma once

#include "duckdb/offer.hpp"
#include "duckdb/table.hpp"

namespace weir::duck {

struct Trouble {
  std::size_t row;
  Error why;
};

class Rules {
 public:
  Rules(const DuckTable& table, const tables::Mapping& mapping);

  /// What FROM takes for the rows in the table's types, as the mapping's staged_columns() and `row_number`.
  std::string staged(const Offer& offer) const;
  /// Whether a row can be refused for more than a value's type.
  bool has_constraints() const { return !constraints_.empty(); }

  std::optional<Trouble> first_trouble(const Offer& offer) const;

 private:
  struct Rule {
    std::string rows;  // A query for the `row_number` of each row that breaks it.
    Error why;
  };

  std::optional<Trouble> first_misfit(const Offer& offer) const;
  std::string future_value(std::size_t place) const;
  std::string future_rows() const;
  void add_column_rules();
  void add_unique_rule(const CatalogIndex& index);
  void add_key_rules();

  const DuckTable& table_;
  tables::Mapping mapping_;
  std::vector<CatalogColumn> targets_;
  std::string is_stored_;  // Whether a row, `s`, has found its stored one, `t`.
  std::vector<Rule> constraints_;
};

}  // namespace weir::duck
