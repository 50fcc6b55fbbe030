#include "files/glob.hpp"

#include <weir/error.hpp>

#include "platform/descriptor.hpp"
#include "platform/system.hpp"

namespace weir::core {
namespace {

bool is_glob(const fs::path& path) { return path.string().find_first_of("*?[") != std::string::npos; }

MatchedFile matched(std::string path, const FileFacts& facts) {
  return {std::move(path), facts.is_regular ? std::optional(facts.size) : std::nullopt, facts.modified};
}

/// The names in a folder; none if it isn't one. An unreadable one is a failure, or its rows would be lost
/// unseen.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error), end; !error && it != end;
       it.increment(error)) {
    names.push_back(it->path().filename().string());
  }
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
    throw failure("can't be listed: " + error.message()).in_file(folder.string());
  }
  return names;
}

void expand(const fs::path& reached, fs::path::iterator part, const fs::path::iterator& end,
            std::vector<MatchedFile>& found) {
  if (part == end) {
    if (const auto facts = file_facts(reached); facts && !facts->is_folder)
      found.push_back(matched(reached.string(), *facts));
    return;
  }
  const auto next = std::next(part);
  if (!is_glob(*part) || file_facts(reached / *part)) return expand(reached / *part, next, end, found);
  const bool any_depth = *part == "**";
  if (any_depth && next != end) expand(reached, next, end, found);
  for (const auto& name : names_in(reached)) {
    if (!name_matches(part->string(), name)) continue;
    const fs::path entry = reached / name;
    // A link to a folder could lead round in a circle.
    if (any_depth && is_true_folder(entry)) {
      expand(entry, part, end, found);
    } else if (!any_depth || next == end) {
      expand(entry, next, end, found);
    }
  }
}

Error no_match(const fs::path& pattern) {
  if (is_glob(pattern)) return failure("no file matches").in_file(pattern.string());
  const std::vector<std::string> neighbours = names_in(pattern.parent_path());
  const std::string hint = suggest(pattern.filename().string(), neighbours);
  return failure("there is no such file")
      .in_file(pattern.string())
      .with_hint(hint.starts_with("did you mean") ? hint
                 : pattern.is_relative()          ? "a relative path starts at the current directory"
                                                  : "");
}

}  // namespace

std::vector<MatchedFile> match_files(const std::vector<std::string>& patterns) {
  if (patterns.empty()) throw mistake("the list of paths is empty").in_option("path");
  std::vector<MatchedFile> found;
  for (const auto& pattern : patterns) {
    const fs::path path = pattern;
    const std::size_t before = found.size();
    if (pattern == "-") {
      found.push_back({pattern});
    } else if (const auto facts = file_facts(path); !facts) {
      // The fixed part is kept as it was spelt: its pieces don't add up to \\server\share again.
      fs::path fixed = path;
      while (is_glob(fixed)) fixed = fixed.parent_path();
      expand(fixed, std::next(path.begin(), std::distance(fixed.begin(), fixed.end())), path.end(), found);
    } else if (facts->is_folder) {
      throw failure("it is a folder")
          .in_file(pattern)
          .with_hint("name the files in it with a glob, such as " + quote((path / "*").string()));
    } else {
      found.push_back(matched(pattern, *facts));
    }
    if (found.size() == before) throw no_match(path);
  }
  std::ranges::sort(found, {}, &MatchedFile::path);
  found.erase(std::ranges::unique(found, {}, &MatchedFile::path).begin(), found.end());
  return found;
}

}  // namespace weir::core
