// The optional tables that every host of ours lends to components.
#pragma once

#include <string_view>

namespace weir {

/// What `extension` of weir_host gives for that name.
const void* lent_table(std::string_view name) noexcept;

}  // namespace weir
