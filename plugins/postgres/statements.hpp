// A user's SQL, cut into statements, with each `:name` turned into a value for the server to bind.
#pragma once

#include "postgres/client.hpp"

namespace weir::pg {

struct Statement {
  std::string sql;  // With $1, $2...
  Parameters parameters;
};

/// Throws a mistake for a name that `params` lacks.
std::vector<Statement> parse_statements(std::string_view sql, const Options& params);

/// Marks the error of a user's SQL as a mistake in `option`, where it is one.
void blame_sql(ServerError& error, std::string_view option);

}  // namespace weir::pg
