// One file system over all the others: it sends each path to the one that holds it.
#pragma once

#include "files/file_system.hpp"

namespace weir::core {

/// The file systems that plugins serve. Any thread may use it.
class Mounts {
 public:
  virtual ~Mounts() = default;

  /// Throws a mistake if no plugin takes the scheme.
  virtual FileSystem& for_url(const std::string& url) = 0;
  /// By its extension.
  virtual bool is_archive_name(std::string_view name) = 0;
  /// What is in the regular file at `path`, which `holder` has.
  virtual FileSystem& for_archive(const std::string& path, FileSystem& holder) = 0;
};

/// An archive stays a regular file, so a component can still read it as it is. But it can be listed, and a
/// path can go on inside it. Both arguments must outlive the result.
std::unique_ptr<FileSystem> router_over(FileSystem& local, Mounts& mounts);

}  // namespace weir::core
