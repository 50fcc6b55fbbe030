// The folder of `move_to`. A file keeps its path below its root there, and gets a number if that is taken:
// orders.csv, orders.2.csv, and so on.
#pragma once

#include <set>

#include "planning/step_services.hpp"
#include "state/inputs/entry.hpp"
#include "state/inputs/roots.hpp"

namespace weir::core {

class Archive {
 public:
  /// Throws a mistake if files would stay where they are. `roots` must outlive this.
  Archive(const StepServices& services, const Roots& roots, std::string folder);

  /// Throws a failure if something else has the folder's name.
  void check(const std::vector<MatchedFile>& files) const;

  /// Whether a file that the source's paths match is one of those in here.
  bool contains(std::string_view key) const { return lies_in_a_root_ && key.starts_with(key_); }
  /// Whether the file that an entry is of has been moved here. A run that was killed could not say so.
  bool has_received(std::string_view key, const FileEntry& entry) const;

  /// Moves a file if it is still what `entry` says, and gives whether it was.
  bool take(const std::string& path, std::string_view key, const FileEntry& entry);
  /// Makes the moves survive a power cut.
  void settle();

 private:
  fs::path place_for(const fs::path& way, std::uint64_t number) const;

  const StepServices& services_;
  const Roots& roots_;
  std::string folder_;
  std::string key_;
  bool lies_in_a_root_ = false;
  std::set<fs::path> changed_folders_;
};

}  // namespace weir::core
