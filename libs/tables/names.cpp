#include "tables/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weir/error.hpp>

namespace weir::tables {

std::string sql_text(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

std::string sql_name(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) {
    throw failure("the name " + quote(name) + " holds a NUL, which no name in a database can")
        .with_hint("a \"rename\" step above this one gives a column another name");
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string column_sql(const std::string& name, const std::string& declaration) {
  return declaration.empty() ? sql_name(name) : sql_name(name) + " " + declaration;
}

std::string sql_names(std::span<const std::string> names, std::string_view pattern,
                      std::string_view separator) {
  std::string list;
  for (const auto& name : names) {
    if (!list.empty()) list += separator;
    list += fmt::format(fmt::runtime(pattern), sql_name(name));
  }
  return list;
}

std::string show_names(std::span<const std::string> names) {
  constexpr std::size_t shown = 12;
  std::string list;
  for (const auto& name : names.first(std::min(shown, names.size()))) {
    if (!list.empty()) list += ", ";
    list += quote(name);
  }
  return names.size() > shown ? list + " and " + std::to_string(names.size() - shown) + " more" : list;
}

}  // namespace weir::tables
