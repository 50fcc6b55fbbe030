#include "duckdb/open_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <mutex>
#include <thread>

#include "tables/database_file.hpp"

namespace weir::duck {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds pause_between_tries{20};

/// DuckDB's lock keeps out only other processes, so those of this one are listed.
struct FilesInUse {
  std::mutex mutex;
  std::vector<const OpenFile*> all;
};

FilesInUse& files_in_use() {
  static FilesInUse files;
  return files;
}

/// Held while a file is opened, and while it is removed. Otherwise a run could open a file that a failed run
/// is about to remove, get its lock afterwards, and load rows into nothing.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& file)
      : folder_(open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(folder_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (folder_ >= 0) close(folder_);
  }

 private:
  int folder_;
};

}  // namespace

OpenFile::OpenFile(const Location& location, Access access, Services services)
    : location_(location), access_(access) {
  if (access == Access::Read && location.is_missing())
    throw failure("there is no such file").in_file(location.name);
  const auto started = std::chrono::steady_clock::now();
  while (!try_to_open(services)) {
    if (std::chrono::steady_clock::now() - started >= location.busy_timeout) {
      throw outage("the database is locked: DuckDB lets nobody else read a file that is being written")
          .in_file(location.name)
          .with_hint("close the program that has it open, or raise \"busy_timeout\"");
    }
    services.stop_if_cancelled();
    std::this_thread::sleep_for(pause_between_tries);
  }
}

OpenFile::~OpenFile() {
  FilesInUse& files = files_in_use();
  const std::lock_guard lock(files.mutex);
  std::erase(files.all, this);
  remove_made();
  engine_.reset();
}

bool OpenFile::try_to_open(Services services) {
  FilesInUse& files = files_in_use();
  const std::lock_guard lock(files.mutex);
  for (const OpenFile* other : files.all) {
    if (!other->location_.is_same_as(location_)) continue;
    if (access_ == Access::Write || other->access_ == Access::Write) return false;
    engine_ = other->engine_;
    files.all.push_back(this);
    return true;
  }

  if (access_ == Access::Write) made_ = tables::make_folders_of(location_.file, location_.name);
  try {
    const FolderLock folder(location_.file);
    if (!location_.is_missing()) made_.clear();
    const Engine::Settings settings{{"access_mode", access_ == Access::Read ? "READ_ONLY" : "READ_WRITE"}};
    engine_ = std::make_shared<Engine>(location_.file, location_.name, settings, services);
  } catch (const Error& error) {
    if (error.message.find("Could not set lock") == std::string::npos) {
      remove_made();
      throw;
    }
    made_.clear();
    return false;
  }
  files.all.push_back(this);
  return true;
}

void OpenFile::remove_made() noexcept {
  if (made_.empty()) return;
  const FolderLock folder(location_.file);
  engine_.reset();
  std::error_code ignored;
  for (const fs::path& path : made_) fs::remove(path, ignored);
}

}  // namespace weir::duck
