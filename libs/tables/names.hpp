// Users' names, written into SQL so that they stay names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weir::tables {

/// `name` as a quoted identifier. Throws a failure if it holds a NUL, which would end the statement.
std::string sql_name(std::string_view name);

/// The names, quoted and joined by commas.
std::string sql_names(std::span<const std::string> names);

/// `"a" = excluded."a", ...`, for ON CONFLICT DO UPDATE: each of `columns` that is not in `key`. It is empty
/// where there is none.
std::string upsert_assignments(std::span<const std::string> columns, std::span<const std::string> key);

/// The names as a message shows them: quoted, and only the first few of many.
std::string show_names(std::span<const std::string> names);

}  // namespace weir::tables
