// Which source or destination a path or a URL means.
#pragma once

#include "loading/catalog.hpp"

namespace weir::core {

/// By the location's scheme or extension, or else by the files in a folder or an archive. Throws an Error
/// that says what would have done.
const FoundComponent& component_for(const std::string& location, Role role, const Catalog& catalog);

}  // namespace weir::core
