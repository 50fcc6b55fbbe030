// The parts of a path that is a URL.
#pragma once

#include <string>
#include <string_view>

namespace weir::core {

/// In lower case. Empty unless it is a URL.
std::string scheme_of(std::string_view location);

/// Without its user, its query and its fragment, any of which may be a secret.
std::string plain_url(std::string_view url);

}  // namespace weir::core
