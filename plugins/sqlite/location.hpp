// Which database a step means: a file, or a connection that an embedding program lends.
#pragma once

#include <sqlite3.h>

#include <chrono>
#include <filesystem>
#include <weir/description.hpp>
#include <weir/services.hpp>

namespace weir::sqlite {

struct Location {
  /// Adds the options `path`, `connection` and `busy_timeout`.
  static void declare(Description& description, const char* path_help);

  /// Throws a mistake unless the options name exactly one database that can be used.
  static Location read(const Options& options, Services services);

  /// Whether the two lead to one database, however they are spelt.
  bool is_same_as(const Location& other) const;

  std::string name;            // As the user wrote it.
  std::filesystem::path file;  // Absolute, with no link in it. Empty for a database in memory.
  sqlite3* lent = nullptr;
  std::chrono::duration<double> busy_timeout{};
};

/// Makes the folders that a database file needs. If there was no file, and nothing has been committed to it
/// by the time this is destroyed, removes the file and those folders again.
class NewFile {
 public:
  explicit NewFile(const Location& location);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  /// Keeps the file even if it is empty.
  void keep() { made_.clear(); }

 private:
  std::vector<std::filesystem::path> made_;  // The file, then each folder above it that was missing.
};

/// A path as SQLite spells it, in UTF-8.
std::string utf8_of(const std::filesystem::path& path);

}  // namespace weir::sqlite
