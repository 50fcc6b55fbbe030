// The options by which users say what a source reads, and what an action runs.
#pragma once

#include <weir/description.hpp>

namespace weir::tables {

/// At most one of the two is set.
struct Selection {
  static void declare(Description& description, const char* table_help, const char* query_help);
  static Selection read(const Options& options);

  std::optional<std::string> table;
  std::optional<std::string> query;
};

/// The table that is meant where the options name none. `file` is the database.
std::string only_table(const TextList& tables, const TextList& with_views, const std::string& file);

Error no_such_table(const std::string& name, const TextList& known);

/// Adds the option `sql` of an action, and says that it has effects.
void declare_script(Description& description, const char* help);

/// The text of an option that holds SQL. Throws a mistake for a NUL, at which a database would stop reading.
std::string read_sql(const Options& options, const char* option);

}  // namespace weir::tables
