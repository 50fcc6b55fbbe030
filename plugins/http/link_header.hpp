// The Link header of RFC 8288.
#pragma once

#include <optional>
#include <string>

namespace weir::http {

/// The target of the first link whose `rel` has "next".
std::optional<std::string> next_link_in(std::string_view header);

}  // namespace weir::http
