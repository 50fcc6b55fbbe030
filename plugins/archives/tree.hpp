// The files of an archive, as folders and names. A name is only ever looked up, and never made a path on
// disk.
#pragma once

#include <map>
#include <weir/file_system.hpp>

namespace weir::archives {

class Tree {
 public:
  struct Leaf {
    StoredEntry entry;
    std::uint64_t place = 0;  // Where the archive has it.
    std::string obstacle;     // Why it can't be read; else empty.
  };

  /// Leaves out folders and what macOS adds. Of two with one name, neither can be read unless `later_wins`.
  void add(std::string_view name, Leaf leaf, bool later_wins);

  std::optional<StoredEntry> stat(const std::string& path) const;
  std::vector<StoredEntry> list(const std::string& folder) const;
  /// Throws its obstacle.
  const Leaf& readable(const std::string& path) const;

 private:
  std::map<std::string, Leaf> leaves_;  // By path.
};

}  // namespace weir::archives
