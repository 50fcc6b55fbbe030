// Keeps the files of a path with {batch} all of one run.
#pragma once

#include "files/output_path.hpp"

namespace weir::core {

/// Throws a failure if there are files of other runs, and the settings don't say to remove them.
void check_may_replace_batches(const std::vector<std::string>& others, const OutputSettings& settings);

class BatchFiles {
 public:
  /// Both must outlive this.
  BatchFiles(const OutputPath& path, const OutputSettings& settings) : path_(path), settings_(settings) {}

  /// The files of other runs, which this one's commit must remove. Throws a failure if it may not.
  std::vector<std::string> of_other_runs() const;

  /// Call it in the turn of each commit that has published a file.
  void published();

 private:
  const OutputPath& path_;
  const OutputSettings& settings_;
  std::optional<FileFacts> first_;  // This run's first file, once that is published.
};

}  // namespace weir::core
