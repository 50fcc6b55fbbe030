// What holds for any database that is one local file.
#pragma once

#include <chrono>
#include <filesystem>
#include <weir/options.hpp>

namespace weir::tables {

/// Absolute, with no link in it, and so never taken for a URI or for ":memory:".
std::filesystem::path resolved(std::string_view utf8);

/// The option `path`, resolved. Throws a mistake where `product` can't have a database there.
std::filesystem::path read_database_file(const Options& options, const std::string& product);
std::chrono::duration<double> read_busy_timeout(const Options& options);

// These take resolved paths.
bool is_missing(const std::filesystem::path& path);
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
/// The file's folder or, where that is yet to be made, the nearest above it.
std::filesystem::path nearest_folder(const std::filesystem::path& file);
/// Gives what was missing: the file, which it doesn't make, and then its folders from the innermost. `name`
/// is for messages.
std::vector<std::filesystem::path> make_folders_of(const std::filesystem::path& file,
                                                   const std::string& name);

}  // namespace weir::tables
