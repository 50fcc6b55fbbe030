// A destination whose rows may lie in a file for each shard: its path has {shard}, or it has partitions.
//
// A run is shard 0 of a path with {shard}. A partition without it is `part.csv` in a run, and
// `part.shard-00003.csv` in a shard. Whoever writes a set removes its other files, so that none of an earlier
// run's or plan's rows stay beside the new ones.
#pragma once

#include <optional>

#include "files/numbered_names.hpp"

namespace weir::core {

/// Each `path` below is the destination's, with a partition's values in it and its numbers not yet.
class FileSet {
 public:
  /// `shard` is nothing in a run.
  FileSet(const std::string& pattern, bool has_partitions, std::optional<std::uint64_t> shard);

  bool is_set() const { return has_mark_ || has_partitions_; }

  /// What this process writes.
  std::string own(const std::string& path) const;
  /// The files that are there, from any run or shard.
  std::set<std::string> all(const std::string& path, NumberedNames& names) const;
  /// Those of them that own() doesn't stand for.
  std::vector<std::string> others(const std::string& path, NumberedNames& names) const;

 private:
  std::string with_mark(const std::string& path) const;

  bool has_mark_;
  bool has_partitions_;
  std::optional<std::uint64_t> shard_;
  std::size_t extension_size_;
};

}  // namespace weir::core
