// The file systems of one run. A plugin's is loaded when a path first leads there.
#pragma once

#include <memory>

#include "files/file_system.hpp"
#include "job/storage.hpp"

namespace weir::core {

class Session;

/// Any thread may use it.
class FileSystems {
 public:
  /// With no catalog, there are only local files.
  FileSystems(Session& session, FileSystem& local, const Catalog* catalog);
  ~FileSystems();

  /// All the files there are, for a step with that storage.
  FileSystem& with(const Storage& storage);

 private:
  class View;
  struct Shared;

  std::unique_ptr<Shared> shared_;
};

}  // namespace weir::core
