// The program that this process runs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weir::native {

/// What main() was given after the program's name, in UTF-8.
std::vector<std::string> program_arguments(int count, char** words);

/// Empty where the system doesn't tell.
std::filesystem::path program_path();

/// Hands the process over to another program, with its standard streams, its signals and its exit status.
/// Throws a failure if that can't be started.
[[noreturn]] void become(const std::filesystem::path& program, std::vector<std::string> arguments);

/// For this process, its libraries and its children. Call it before any thread starts.
void set_temporary_folder(const std::filesystem::path& folder);

}  // namespace weir::native
