// Numbers for a glance.
#pragma once

#include <cstdint>
#include <string>

namespace weir::app {

/// 1,234,567.
std::string grouped(std::uint64_t count);
/// 812, 12.3k, 4.56M.
std::string count_text(double count);
/// 812 B, 12.3 kB, 4.56 GB.
std::string bytes_text(double bytes);
/// 0:07, 12:34, 1:02:03.
std::string duration_text(double seconds);

}  // namespace weir::app
