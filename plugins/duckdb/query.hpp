// A query whose rows become weir's. DuckDB spells the values, on all its threads, and weir reads them back:
// so whatever one of weir's types can't hold is found as for any other database.
#pragma once

#include "duckdb/interrupter.hpp"
#include "tables/raw_fields.hpp"

namespace weir::duck {

/// The option `query`, with a constant for each `:name`. Throws a mistake unless it is one statement.
std::string read_query(const Options& options, Services services);

/// The columns of what read_query() gave. Throws a mistake where DuckDB finds it wrong.
std::vector<ResultColumn> describe_query(Connection& connection, const std::string& query);

Schema schema_of(std::span<const ResultColumn> columns);

/// What FROM takes to read a query, with its columns named by place_name().
std::string as_table(const std::string& query, std::size_t width);
inline std::string place_name(std::size_t column) { return "c" + std::to_string(column); }

class QueryRows {
 public:
  /// The columns for which `needs` has no use are all null.
  QueryRows(Connection& connection, const std::string& query, const Needs& needs, Services services);

  /// None at the end.
  tables::RawRows fetch();

 private:
  Interrupter interrupter_;
  std::vector<Type> types_;
  std::unique_ptr<Result> result_;
};

tables::Decoded decode_rows(const tables::RawRows& rows, const Schema& schema, const Needs& needs);
/// The first row of `rows`, for the rejects.
std::string show_row(std::string_view rows, const Schema& schema);

}  // namespace weir::duck
