#include "files/glob.hpp"

#include <fmt/core.h>

#include <set>
#include <weir/error.hpp>

#include "files/codec.hpp"
#include "files/lone_member.hpp"

namespace weir::core {
namespace {

// Hadoop and Spark write a folder's files under the first, and add the second when all are in place.
constexpr std::string_view unfinished_folder = "_temporary";
constexpr std::string_view success_marker = "_SUCCESS";

bool is_glob(const fs::path& path) { return path.string().find_first_of("*?[") != std::string::npos; }

MatchedFile matched(std::string path, const FileFacts& facts) {
  return {std::move(path), facts.is_regular ? std::optional(facts.size) : std::nullopt, facts.modified,
          facts.touched};
}

/// It is kept as it was spelt: its pieces don't add up to \\server\share again.
fs::path before_wildcards(fs::path pattern) {
  while (is_glob(pattern)) pattern = pattern.parent_path();
  return pattern;
}

Error dangling(const fs::path& link) {
  return failure("it is a link to a file that is not there")
      .in_file(link.string())
      .with_hint("restore the file, or remove the link");
}

std::string first_and_count(const std::set<std::string>& paths) {
  if (paths.size() == 1) return *paths.begin();
  return fmt::format("{} and {} more", *paths.begin(), paths.size() - 1);
}

/// A folder that can't be listed is a failure, or its rows would be lost unseen.
class FileSearch {
 public:
  FileSearch(FileSystem& store, const FileFormat& format, const MatchRules& rules)
      : store_(store), format_(format), rules_(rules) {}

  void add(const std::string& pattern) {
    if (pattern == "-") {
      found_.push_back({pattern});
      return;
    }
    const std::size_t before = found_.size();
    const auto facts = store_.facts(pattern);
    if (!facts) {
      add_glob(pattern);
    } else if (facts->is_folder) {
      add_folder(pattern);
    } else {
      found_.push_back(matched(pattern, *facts));
    }
    if (found_.size() > before || rules_.allows_none) return;
    throw facts ? nothing_in_folder(pattern) : no_match(pattern);
  }

  Matches finish() {
    if (format_.reads_bytes) look_into_archives();
    std::ranges::sort(found_, {}, &MatchedFile::path);
    found_.erase(std::ranges::unique(found_, {}, &MatchedFile::path).begin(), found_.end());
    for (const auto& file : found_) {
      unfinished_.erase(file.path);
      others_.erase(file.path);
    }
    if (rules_.min_age > 0) leave_young_files();
    return {std::move(found_), notes()};
  }

 private:
  using Part = fs::path::iterator;

  /// How a glob has come to a path.
  enum class Way : std::uint8_t { Plain, ThroughUnfinished };

  void add_glob(const fs::path& pattern) {
    const fs::path fixed = before_wildcards(pattern);
    const auto fixed_parts = std::distance(fixed.begin(), fixed.end());
    expand(fixed, std::next(pattern.begin(), fixed_parts), pattern.end(), Way::Plain);
  }

  /// Adds the files under `reached` that fit a pattern's parts from `part` on.
  void expand(const fs::path& reached, const Part& part, const Part& end, Way way) {
    if (part == end) {
      add_file(reached, way);
      return;
    }
    const auto next = std::next(part);
    if (!is_glob(*part) || store_.facts(reached / *part)) {
      expand(reached / *part, next, end, way);
      return;
    }
    const bool any_depth = *part == "**";
    if (any_depth && next != end) expand(reached, next, end, way);  // It may stand for no folder.
    for (const auto& name : store_.list(reached)) {
      if (!store_.name_matches(part->string(), name)) continue;
      if (name == success_marker && format_.reads_bytes) continue;
      const fs::path entry = reached / name;
      const Way onward = name == unfinished_folder ? Way::ThroughUnfinished : way;
      // A link to a folder could lead round in a circle.
      if (any_depth && store_.is_true_folder(entry)) {
        expand(entry, part, end, onward);
      } else if (next == end) {
        add_file(entry, way);
      } else if (store_.is_dangling_link(entry)) {
        broken_links_.insert(entry.string());
      } else if (!any_depth && may_enter(entry, *part)) {
        expand(entry, next, end, onward);
      }
    }
  }

  /// `*/a.csv` means folders, and `*.zip/a.csv` archives too.
  bool may_enter(const fs::path& entry, const fs::path& part) const {
    const bool is_unasked = store_.is_archive_name(entry.string()) && !store_.is_archive_name(part.string());
    return !is_unasked || store_.is_true_folder(entry);
  }

  /// Has each archive stand for the file in it, unless the format is one of archives.
  void look_into_archives() {
    for (MatchedFile& file : found_) {
      if (!file.size || !store_.is_archive_name(file.path) || format_.claims(file.path)) continue;
      const std::string member = lone_member(store_, file.path, format_, archive_notes_);
      file = matched(member, store_.facts(member).value());
    }
  }

  void add_file(const fs::path& path, Way way) {
    const auto facts = store_.facts(path);
    if (!facts && way == Way::Plain && store_.is_dangling_link(path)) throw dangling(path);
    if (!facts || facts->is_folder) return;
    if (way == Way::Plain) {
      found_.push_back(matched(path.string(), *facts));
    } else {
      unfinished_.insert(path.string());
    }
  }

  void add_folder(const fs::path& folder) {
    for (const auto& name : store_.list(folder)) {
      if (name.starts_with('.') || name == unfinished_folder) continue;
      const fs::path entry = folder / name;
      // Writers keep their own records under such names, but a column's name may start so too.
      const bool is_writers_own = name.starts_with('_') && name.find('=') == std::string::npos;
      if (store_.is_true_folder(entry)) {
        if (is_writers_own) {
          others_.insert(entry.string());
        } else {
          add_folder(entry);
        }
      } else if (!is_writers_own) {
        add_if_of_format(entry);
      } else if (format_.claims(name)) {
        others_.insert(entry.string());
      }
    }
  }

  void add_if_of_format(const fs::path& path) {
    const std::size_t before = found_.size();
    if (format_.extensions.empty() || format_.claims(path.filename().string())) add_file(path, Way::Plain);
    if (found_.size() == before) others_.insert(path.string());
  }

  void leave_young_files() {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    for (const auto& file : found_) {
      const double age = now.count() - static_cast<double>(file.modified) / 1e9;
      if (file.size && age < rules_.min_age) young_.insert(file.path);
    }
    std::erase_if(found_, [&](const MatchedFile& file) { return young_.contains(file.path); });
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> all = archive_notes_;
    const auto add_note = [&](const std::set<std::string>& paths, std::string_view why) {
      if (!paths.empty()) all.push_back(fmt::format("left out {}: {}", first_and_count(paths), why));
    };
    add_note(unfinished_,
             R"("_temporary" holds what a writer has not finished; to read it, spell it in "path")");
    add_note(broken_links_, "a link that leads nowhere may have been a folder");
    add_note(others_,
             "of a folder, only files with the format's extension are read, and none behind a link or a name "
             R"(that starts with _; to read others, put a glob in "path")");
    add_note(young_, R"(a file waits until it is as old as "min_age")");
    return all;
  }

  Error nothing_in_folder(const fs::path& folder) const {
    const std::string kind = format_.extensions.empty() ? "" : format_.extensions.front() + " ";
    return failure("the folder has no " + kind + "file")
        .in_file(folder.string())
        .with_hint("to read files of any name, give a glob, such as " + quote((folder / "*").string()));
  }

  Error no_match(const fs::path& pattern) const {
    if (is_glob(pattern)) {
      const std::vector<std::string> reasons = notes();
      return failure("no file matches")
          .in_file(pattern.string())
          .with_hint(reasons.empty() ? "" : reasons[0]);
    }
    Error error = failure("there is no such file").in_file(pattern.string());
    if (pattern.is_relative() && store_.is_local(pattern))
      error.hint = "a relative path starts at the current directory";
    const std::vector<std::string> neighbours = store_.list(pattern.parent_path());
    const auto meant = likely_meant(pattern.filename().string(), neighbours);
    if (meant) error.hint = "did you mean " + quote(*meant) + "?";
    return error;
  }

  FileSystem& store_;
  const FileFormat& format_;
  const MatchRules& rules_;
  std::vector<MatchedFile> found_;
  std::set<std::string> unfinished_;
  std::set<std::string> broken_links_;  // Where a folder would have been searched.
  std::set<std::string> others_;        // In a folder, and not read.
  std::set<std::string> young_;
  std::vector<std::string> archive_notes_;
};

/// Even an archive of nothing has a header. A file that is named by itself has no rows if it has no bytes.
void check_archives(Matches& matches, const std::vector<std::string>& patterns) {
  for (const auto& file : matches.files) {
    if (!is_compressed(file.path) || file.size != 0U) continue;
    constexpr std::string_view why = "it has no bytes, not even the header of a compressed file";
    const bool is_named_alone = patterns == std::vector{file.path};
    if (!is_named_alone) {
      throw failure(std::string(why))
          .in_file(file.path)
          .with_hint("it is truncated: get it again, or remove it");
    }
    matches.notes.push_back(fmt::format("{}: {}, so it may be truncated", file.path, why));
  }
}

}  // namespace

bool FileFormat::claims(std::string_view name) const {
  name = without_compression_extension(name);
  return std::ranges::any_of(extensions,
                             [&](const std::string& ending) { return has_extension(name, ending); });
}

Matches match_files(FileSystem& file_system, const std::vector<std::string>& patterns,
                    const FileFormat& format, const MatchRules& rules) {
  if (patterns.empty()) throw mistake("the list of paths is empty").in_option("path");
  FileSearch search(file_system, format, rules);
  for (const auto& pattern : patterns) search.add(pattern);
  Matches matches = search.finish();
  if (format.reads_bytes) check_archives(matches, patterns);
  return matches;
}

fs::path fixed_folder(FileSystem& file_system, const fs::path& pattern) {
  const auto facts = file_system.facts(pattern);
  if (!facts && is_glob(pattern)) return before_wildcards(pattern);
  const bool is_folder = facts ? facts->is_folder : !pattern.has_extension();
  return is_folder ? pattern : pattern.parent_path();
}

}  // namespace weir::core
