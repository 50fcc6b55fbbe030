// Users' names, written into SQL so that they stay names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weir::tables {

/// `name` as a quoted identifier. Throws a failure if it holds a NUL, which would end the statement.
std::string sql_name(std::string_view name);

/// `text` in single quotes, for a database in which a backslash is itself.
std::string sql_text(std::string_view text);

/// A column as CREATE TABLE lists it. `declaration` may be empty.
std::string column_sql(const std::string& name, const std::string& declaration);

/// `pattern` for each of the names, with `{0}` in it standing for that name, quoted.
std::string sql_names(std::span<const std::string> names, std::string_view pattern = "{0}",
                      std::string_view separator = ", ");

/// Whether a table, named without its schema, is one of weir's own. Those are never taken for the user's.
inline bool is_own_table(std::string_view name) { return name.starts_with("_weir_"); }

/// The names as a message shows them: quoted, and only the first few of many.
std::string show_names(std::span<const std::string> names);

}  // namespace weir::tables
