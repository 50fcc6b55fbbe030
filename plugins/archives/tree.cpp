#include "archives/tree.hpp"

namespace weir::archives {
namespace {

constexpr std::size_t most_depth = 256;

/// Without a leading slash, `.` or `..`. Empty for what is left out.
std::string tidied(std::string_view name) {
  if (name.ends_with('/')) return "";
  std::string path;
  std::size_t depth = 0;
  for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end + 1) {
    end = std::min(name.find('/', begin), name.size());
    const std::string_view part = name.substr(begin, end - begin);
    if (part == "__MACOSX") return "";
    if (part.empty() || part == "." || part == "..") continue;
    path += (path.empty() ? "" : "/") + std::string(part);
    ++depth;
  }
  if (depth > most_depth) throw failure("its folders are nested more than 256 deep, which is the limit");
  return path;
}

}  // namespace

void Tree::add(std::string_view name, Leaf leaf, bool later_wins) {
  const std::string path = tidied(name);
  if (path.empty()) return;
  leaf.entry.name = path.substr(path.rfind('/') + 1);
  if (!later_wins && leaves_.contains(path)) leaf.obstacle = "the archive has two files of this name";
  // The host never asks for the bytes of an empty file.
  if (!leaf.obstacle.empty()) leaf.entry.length = std::max<std::uint64_t>(leaf.entry.length.value_or(0), 1);
  leaves_.insert_or_assign(path, std::move(leaf));
}

std::optional<StoredEntry> Tree::stat(const std::string& path) const {
  if (const auto found = leaves_.find(path); found != leaves_.end()) return found->second.entry;
  const auto inside = leaves_.lower_bound(path + "/");
  const bool is_folder = path.empty() || (inside != leaves_.end() && inside->first.starts_with(path + "/"));
  return is_folder ? std::optional(StoredEntry{.is_folder = true}) : std::nullopt;
}

std::vector<StoredEntry> Tree::list(const std::string& folder) const {
  const std::string start = folder.empty() ? "" : folder + "/";
  std::vector<StoredEntry> entries;
  auto at = leaves_.lower_bound(start);
  while (at != leaves_.end() && at->first.starts_with(start)) {
    const std::string& path = at->first;
    const std::size_t slash = path.find('/', start.size());
    if (slash == std::string::npos) {
      entries.push_back(at->second.entry);
      ++at;
      continue;
    }
    entries.push_back({.name = path.substr(start.size(), slash - start.size()), .is_folder = true});
    constexpr char after_slash = '/' + 1;
    at = leaves_.lower_bound(path.substr(0, slash) + after_slash);
  }
  return entries;
}

const Tree::Leaf& Tree::readable(const std::string& path) const {
  const auto found = leaves_.find(path);
  if (found == leaves_.end()) throw failure("there is no such file");
  if (!found->second.obstacle.empty()) throw failure(found->second.obstacle);
  return found->second;
}

}  // namespace weir::archives
