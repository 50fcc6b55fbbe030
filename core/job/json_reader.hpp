#pragma once

#include <weir/setting.hpp>

namespace weir::core {

inline constexpr std::size_t max_job_depth = 128;

/// Reads JSON with comments and trailing commas, and keeps each value's place and each number's digits.
/// Throws Problems at the first fault, a repeated key among them.
Setting read_json(std::string_view text);

}  // namespace weir::core
