// What the user asked of `weir plugin verify`, and which part of it one process is to do.
//
// This program's arguments are the members in their order, with a key and a value for each of `options`.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace weir::verifying {

struct Request {
  std::filesystem::path library;  // Every path is absolute, or empty.
  std::string only;               // The name of the components to check; empty for all.
  std::filesystem::path sample;
  std::filesystem::path sample_library;  // Of the installed source that reads `sample`,
  std::string sample_source;             // and its name.
  std::string place;                     // The URL or the archive at which to try a file system.
  bool allows_effects = false;
  bool is_strict = false;  // A warning or a skipped check fails.
  std::chrono::seconds timeout{};

  std::string check;
  std::size_t component = 0;  // Its index in the plugin.

  std::vector<std::pair<std::string, std::string>> options;

  /// Throws a mistake if they are too few.
  static Request from_words(const std::vector<std::string>& words);

  /// For a file: the words, each ended by a NUL, which none can hold.
  std::string to_bytes() const;
  static Request from_bytes(std::string_view bytes);
};

}  // namespace weir::verifying
