#include "sqlite/written_file.hpp"

#include "tables/database_file.hpp"

namespace weir::sqlite {
namespace {

namespace fs = std::filesystem;

constexpr int max_attempts = 20;

void remove_if_empty(const fs::path& path) {
  std::error_code error;
  if (fs::is_empty(path, error)) fs::remove(path, error);
}

#ifdef _WIN32
// Windows removes no file that a connection has open.
void remove_unless_in_use(const fs::path& file) { remove_if_empty(file); }
#else
void remove_unless_in_use(const fs::path& file) {
  sqlite3* handle = nullptr;
  const int opened = sqlite3_open_v2(utf8_of(file).c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> owned(handle, sqlite3_close);
  if (opened != SQLITE_OK) return;
  // With no journal, since by the time that it was deleted its name could be that of the next file's.
  const char* lock = "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE";
  const bool is_locked = sqlite3_exec(handle, lock, nullptr, nullptr, nullptr) == SQLITE_OK;
  if (is_locked && !has_moved(handle)) remove_if_empty(file);
}
#endif

}  // namespace

void WrittenFile::use(const std::function<void(Connection&)>& work) {
  for (int attempt = 1; attempt <= max_attempts; ++attempt) {
    try {
      if (!connection_) connect();
      if (!was_taken_away()) work(*connection_);
      if (!was_taken_away()) return;
    } catch (const Error&) {
      if (attempt == max_attempts || !was_taken_away()) throw;
    }
    connection_.reset();
  }
  throw failure("the database is removed as soon as it is made").in_file(location_.name);
}

void WrittenFile::connect() {
  if (!location_.lent) {
    const std::vector<fs::path> missing = tables::make_folders_of(location_.file, location_.name);
    if (missing.size() > made_.size()) made_ = missing;
  }
  connection_.emplace(location_, Access::Write, services_);
}

// Any failure to connect may be that: a third run can have made the folder again by the time that we look.
bool WrittenFile::was_taken_away() const { return !connection_ || connection_->is_abandoned(); }

void WrittenFile::close() noexcept {
  connection_.reset();
  if (made_.empty()) return;
  remove_unless_in_use(made_.front());
  for (const auto& folder : std::span(made_).subspan(1)) remove_if_empty(folder);
}

}  // namespace weir::sqlite
