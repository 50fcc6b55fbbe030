#include "files/lone_member.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weir::core {
namespace {

/// By their ways from the archive's top.
void add_members(FileSystem& file_system, const std::string& archive, const std::string& folder,
                 std::vector<std::string>& members) {
  const std::string top = archive + "/";
  for (const std::string& name : file_system.list(top + folder)) {
    if (name.starts_with('.')) continue;
    const std::string member = folder + name;
    if (file_system.is_true_folder(top + member)) {
      add_members(file_system, archive, member + "/", members);
    } else {
      members.push_back(member);
    }
  }
}

std::string some_of(const std::vector<std::string>& members) {
  constexpr std::size_t most_listed = 20;
  std::string listed;
  for (std::size_t i = 0; i < std::min(members.size(), most_listed); ++i)
    listed += (i == 0 ? "" : ", ") + quote(members[i]);
  if (members.size() > most_listed) listed += fmt::format(" and {} more", members.size() - most_listed);
  return listed;
}

}  // namespace

std::string lone_member(FileSystem& file_system, const std::string& archive, const FileFormat& format,
                        std::vector<std::string>& notes) {
  std::vector<std::string> members;
  add_members(file_system, archive, "", members);
  std::ranges::sort(members);
  if (members.empty()) throw failure("the archive holds no file").in_file(archive);
  if (members.size() == 1) return archive + "/" + members.front();

  std::vector<std::string> claimed;
  std::vector<std::string> others;
  for (const std::string& member : members) (format.claims(member) ? claimed : others).push_back(member);
  if (claimed.size() == 1) {
    notes.push_back(
        fmt::format("{}: read {}, and left out {}", archive, quote(claimed.front()), some_of(others)));
    return archive + "/" + claimed.front();
  }
  const fs::path example = claimed.empty() ? members.front() : claimed.front();
  throw failure(fmt::format("the archive holds {} files: {}", members.size(), some_of(members)))
      .in_file(archive)
      .with_hint(fmt::format("go on inside it, as in {} or {}",
                             quote(archive + "/" + example.generic_string()),
                             quote(archive + "/**/*" + example.extension().string())));
}

}  // namespace weir::core
