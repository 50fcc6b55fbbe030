// A plugin's file system, with what the host needs to use it.
#pragma once

#include <weir/detail/file_system_calls.hpp>

#include "files/remote/depot.hpp"
#include "files/remote/errands.hpp"

namespace weir::core {

struct Store {
  /// Gives what `body` gives, and names the file in its error.
  template <class Body>
  static decltype(auto) about(const std::string& path, Body body) {
    try {
      return body();
    } catch (Error& error) {
      if (error.file.empty()) error.file = path;
      throw;
    }
  }

  std::string name;  // Of its component.
  detail::FileSystemCalls calls;
  /// What the plugin calls the file that the user knows by a path.
  std::function<std::string(const std::string& path)> address;
  Depot& depot;
  Errands& errands;
  WhileWaiting waiting;
  /// For an archive, its own version, which stands in where a file in it has none.
  std::uint64_t version_of_all = 0;
};

/// The store as the rest of the host sees files. What it learns of a file it keeps, until it is told to look
/// again. `store` must outlive it.
std::unique_ptr<FileSystem> file_system_of(const Store& store);

}  // namespace weir::core
