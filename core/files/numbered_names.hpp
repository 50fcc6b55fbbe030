// Finds the files that a path with {batch} or {shard} in it stands for.
#pragma once

#include <map>
#include <set>

#include "files/file_system.hpp"

namespace weir::core {

/// It lists each folder once, so it serves for one look at any number of paths.
class NumberedNames {
 public:
  explicit NumberedNames(FileSystem& file_system) : file_system_(file_system) {}

  /// Those that are there, by their numbers. A path with neither mark stands for itself.
  std::vector<std::string> existing(const std::string& path);

 private:
  using Numbers = std::set<std::uint64_t>;

  const Numbers& numbers_after(const fs::path& start);

  FileSystem& file_system_;
  std::map<std::pair<fs::path, std::size_t>, Numbers> numbers_;  // By a folder, and a place in its names.
};

}  // namespace weir::core
