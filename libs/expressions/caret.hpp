// Showing the place in an expression that an error is about.
#pragma once

#include <weir/error.hpp>

namespace weir::expressions {

/// `error`, with a hint that starts with the line of `text` around the byte `at`, and a caret under it.
Error pointing(Error error, std::string_view text, std::size_t at);

}  // namespace weir::expressions
