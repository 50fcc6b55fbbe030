// `query_file` and `sql_file`, which stand for `query` and `sql`.
#pragma once

#include <weir/plugins.hpp>
#include <weir/setting.hpp>

namespace weir::core {

/// The option that an option of the host's gives a file for. Empty for any other.
std::string_view option_in_file(const ComponentInfo& component, std::string_view name);

/// Puts each such file's text in its option's place. Throws Problems.
void read_code_files(Setting& given, const ComponentInfo& component);

}  // namespace weir::core
