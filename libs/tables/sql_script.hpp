// A user's SQL in PostgreSQL's syntax, which is DuckDB's too, cut into statements and at each `:name`.
#pragma once

#include <functional>
#include <weir/options.hpp>

namespace weir::tables {

struct ScriptStatement {
  /// The SQL, with what `spell` gives in place of each parameter, in order.
  std::string filled(const std::function<std::string(const std::string& name)>& spell) const;

  TextList pieces{""};  // One more than there are parameters.
  TextList parameters;
};

/// Inside square or curly brackets, as in the slice `a[1:n]`, a colon that follows a value starts no
/// parameter.
std::vector<ScriptStatement> split_script(std::string_view sql);

}  // namespace weir::tables
