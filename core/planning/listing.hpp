// The tables of a source that has `tables`.
#pragma once

#include <set>
#include "planning/node.hpp"

namespace weir::core {

/// A source for each table that is chosen, in the order in which they are listed. Throws Error.
std::vector<StepSpec> sources_of_tables(Node& source);

/// Has a source list its tables so that those with these names can be opened, and no others. Throws Error.
void choose_tables(Node& source, const std::set<std::string>& names);

/// The source of one table. `files` are for a source that has any.
StepSpec source_of_table(const StepSpec& pattern, const weir_table& table,
                         std::optional<std::vector<MatchedFile>> files);

}  // namespace weir::core
