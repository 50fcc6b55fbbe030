// The files that a source's `path` means.
#pragma once

#include "files/file_system.hpp"

namespace weir::core {

struct MatchedFile {
  std::string path;
  std::optional<std::uint64_t> size;  // None for a pipe.
  std::int64_t modified = 0;          // Nanoseconds since 1970.
  std::int64_t touched = 0;           // As in FileFacts.
};

/// What a source reads.
struct FileFormat {
  std::vector<std::string> extensions;  // Of the files that it takes from a folder; with none, it takes all.
  bool reads_bytes = false;             // If not, it may only list its files, and any file will do.

  /// Whether a name has one of the extensions, in any letter case, before that of its compression.
  bool claims(std::string_view name) const;
};

struct MatchRules {
  bool allows_none = false;  // A path that matches nothing is no failure.
  double min_age = 0;        // A file that changed in the last so many seconds is left out, with a note.
};

struct Matches {
  std::vector<MatchedFile> files;
  std::vector<std::string> notes;  // On what was left out although it may hold rows.
};

/// The files that the paths, globs and folders name, each once, sorted by their bytes. A glob has *, ? and
/// [...] within a name, and ** for any depth of folders; it matches a name that starts with a dot only by
/// spelling the dot. A path that exists is never a glob, and one that matches nothing is a failure. So is a
/// file that is plainly damaged: a link to nothing, or one of several archives that has no bytes. A path
/// may go on inside a zip or tar file, which by itself stands for its one data file.
Matches match_files(FileSystem& file_system, const std::vector<std::string>& patterns,
                    const FileFormat& format = {}, const MatchRules& rules = {});

/// The folder that a path, a glob or a folder starts from, as it is spelt there. It need not exist.
fs::path fixed_folder(FileSystem& file_system, const fs::path& pattern);

}  // namespace weir::core
