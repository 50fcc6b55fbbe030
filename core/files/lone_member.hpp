// What an archive stands for when a path doesn't go on inside it.
#pragma once

#include "files/glob.hpp"

namespace weir::core {

/// The path of the archive's one data file, or else of the only one that `format` claims. Adds a note if that
/// leaves others out. Throws a failure that lists them if there is no such one.
std::string lone_member(FileSystem& file_system, const std::string& archive, const FileFormat& format,
                        std::vector<std::string>& notes);

}  // namespace weir::core
