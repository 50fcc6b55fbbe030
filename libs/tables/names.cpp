#include "tables/names.hpp"

#include <algorithm>
#include <weir/error.hpp>

namespace weir::tables {

std::string sql_name(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) {
    throw failure("the name " + quote(name) + " holds a NUL, which no name in a database can")
        .with_hint("a \"rename\" step above this one gives a column another name");
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string sql_names(std::span<const std::string> names) {
  std::string list;
  for (const auto& name : names) list += (list.empty() ? "" : ", ") + sql_name(name);
  return list;
}

std::string upsert_assignments(std::span<const std::string> columns, std::span<const std::string> key) {
  std::string list;
  for (const auto& column : columns) {
    if (std::find(key.begin(), key.end(), column) != key.end()) continue;
    list += (list.empty() ? "" : ", ") + sql_name(column) + " = excluded." + sql_name(column);
  }
  return list;
}

std::string show_names(std::span<const std::string> names) {
  constexpr std::size_t shown = 12;
  std::string list;
  for (const auto& name : names.first(std::min(shown, names.size()))) {
    list += (list.empty() ? "" : ", ") + quote(name);
  }
  return names.size() > shown ? list + " and " + std::to_string(names.size() - shown) + " more" : list;
}

}  // namespace weir::tables
