// Messages are written for the weir program, and name its flags. A program that embeds weir has none.
#pragma once

#include <string>

namespace weir::core {

/// `text` with what stands for each flag in C++: "add --from-start" becomes "set Context::from_start". What
/// is in double quotes is the user's, and stays. So does everything after name_flags_in_messages().
std::string without_flags(std::string text);

}  // namespace weir::core
