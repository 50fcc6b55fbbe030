#include "files/file_set.hpp"

#include <fmt/core.h>

#include "files/output_path.hpp"

namespace weir::core {
namespace {

/// It is found in the pattern, since a partition's value may have dots too.
std::size_t extension_size_of(std::string_view pattern) {
  const std::string_view last_part = pattern.substr(pattern.find_last_of("/}") + 1);
  return last_part.size() - std::min(last_part.find('.'), last_part.size());
}

}  // namespace

FileSet::FileSet(const std::string& pattern, bool has_partitions, std::optional<std::uint64_t> shard)
    : has_mark_(pattern.find(shard_mark) != std::string::npos),
      has_partitions_(has_partitions),
      shard_(shard),
      extension_size_(extension_size_of(pattern)) {}

std::string FileSet::with_mark(const std::string& path) const {
  if (has_mark_ || !has_partitions_) return path;
  const std::size_t stem = path.size() - extension_size_;
  return fmt::format("{}.shard-{}{}", path.substr(0, stem), shard_mark, path.substr(stem));
}

std::string FileSet::own(const std::string& path) const {
  return with_number(shard_ ? with_mark(path) : path, shard_mark, shard_.value_or(0));
}

std::set<std::string> FileSet::all(const std::string& path, NumberedNames& names) const {
  std::set<std::string> found;
  for (const std::string& pattern : std::set{path, with_mark(path)}) {
    for (auto& name : names.existing(pattern)) found.insert(std::move(name));
  }
  return found;
}

std::vector<std::string> FileSet::others(const std::string& path, NumberedNames& names) const {
  if (!is_set()) return {};
  std::set<std::string> found = all(path, names);
  for (const std::string& name : names.existing(own(path))) found.erase(name);
  return {found.begin(), found.end()};
}

}  // namespace weir::core
