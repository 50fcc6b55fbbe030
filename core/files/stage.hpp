// Where files wait for their commit: a hidden folder beside the target, so that a rename publishes them.
//
// The process holds a lock on its folder. One that nobody holds was left by a run that was killed, and the
// next run with the same target removes it.
#pragma once

#include <vector>

#include "platform/descriptor.hpp"

namespace weir::core {

/// Folders that were made on the way to a file. Those still empty when this is destroyed are removed again.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

  void make(const fs::path& folder);

 private:
  std::vector<fs::path> made_;
};

class Stage {
 public:
  /// In `folder`, which is made if it is missing, for the target called `name`.
  Stage(const fs::path& folder, const std::string& name);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  /// Removes whatever has not been moved out.
  ~Stage();

  fs::path new_path() { return path_ / std::to_string(++files_); }

  /// Moves a staged file into place.
  void publish(const fs::path& staged, const fs::path& target);

 private:
  NewFolders folders_;
  fs::path path_;
  std::optional<Descriptor> lock_;
  std::uint64_t files_ = 0;
};

/// Removes what the stages of a process that crashed have left: `stages`, then those of `new_folders` that
/// are empty.
void remove_stages(const std::vector<std::string>& stages, const std::vector<std::string>& new_folders);

}  // namespace weir::core
