// Which database a step means.
#pragma once

#include <chrono>
#include <filesystem>
#include <weir/description.hpp>

namespace weir::duck {

struct Location {
  /// Adds the options `path` and `busy_timeout`, and the file name's ending.
  static void declare(Description& description, const char* path_help);
  static Location read(const Options& options);

  /// Whether the two lead to one database, however they are spelt.
  bool is_same_as(const Location& other) const;
  bool is_missing() const;
  /// Equal for one database, and for no other product's.
  std::string identity() const { return "duckdb:" + file.string(); }

  std::string name;            // As the user wrote it.
  std::filesystem::path file;  // Absolute, with no link in it.
  std::chrono::duration<double> busy_timeout{};
};

}  // namespace weir::duck
