#include "state/inputs/archive.hpp"

#include <fmt/core.h>

#include "files/codec.hpp"

namespace weir::core {

Archive::Archive(const StepServices& services, const Roots& roots, std::string folder)
    : services_(services), roots_(roots), folder_(std::move(folder)), key_(roots.key_of_folder(folder_)) {
  for (const std::string& root : roots.keys()) {
    if (key_ == root) {
      throw mistake(quote(folder_) + " is the folder that the files are read from")
          .in_option("move_to")
          .with_hint("name another, such as " + quote((fs::path(folder_) / "done").string()));
    }
    lies_in_a_root_ = lies_in_a_root_ || key_.starts_with(root);
  }
}

void Archive::check(const std::vector<MatchedFile>& files) const {
  for (const MatchedFile& file : files) {
    if (services_.files.file_system.can_move(file.path, folder_)) continue;
    throw mistake(fmt::format("it can't be moved to {}", quote(folder_)))
        .in_file(file.path)
        .in_option("move_to")
        .with_hint(
            R"(a file moves only within a file system that can move files; "incremental" alone leaves it)");
  }
  const auto facts = services_.files.file_system.facts(folder_);
  if (facts && !facts->is_folder) throw failure(R"(it is no folder, as "move_to" needs)").in_file(folder_);
}

/// The number comes before the extension, so that the file is still known for what it is.
fs::path Archive::place_for(const fs::path& way, std::uint64_t number) const {
  if (number == 1) return folder_ / way;
  const std::string name = way.filename().string();
  const std::string stem = fs::path(without_compression_extension(name)).stem().string();
  return folder_ / way.parent_path() / fmt::format("{}.{}{}", stem, number, name.substr(stem.size()));
}

bool Archive::has_received(std::string_view key, const FileEntry& entry) const {
  const auto way = roots_.way_to(key);
  if (!way || entry.read != FileEntry::Read::All) return false;
  for (std::uint64_t number = 1;; ++number) {
    const auto there = services_.files.file_system.facts(place_for(*way, number));
    if (!there) return false;
    // An object store moves by copying, which gives a new time but keeps the version.
    const bool is_same = services_.files.file_system.is_local(folder_) ? there->modified == entry.modified
                                                                       : there->touched == entry.touched;
    if (there->size == entry.size && is_same) return true;
  }
}

bool Archive::take(const std::string& path, std::string_view key, const FileEntry& entry) {
  FileSystem& files = services_.files.file_system;
  files.look_again({path});
  const auto now = files.facts(path);
  if (!now || !entry.has_facts_of({path, now->size, now->modified, now->touched})) return false;

  const fs::path way = roots_.way_to(key).value_or(fs::path(path).filename().string());
  std::uint64_t number = 1;
  while (!files.move(path, place_for(way, number))) ++number;
  const fs::path place = place_for(way, number);
  changed_folders_.insert({fs::path(path).parent_path(), place.parent_path()});

  // A writer may have come between the look and the move.
  const auto moved = files.facts(place);
  if (moved && moved->size != entry.size) {
    if (files.move(place, path)) return false;
    throw failure("it changed just as it was moved here, and its new content is not loaded")
        .in_file(place.string());
  }
  if (number > 1) {
    services_.log(Level::Note,
                  fmt::format("{}: moved to {}, as its own name was taken", path, place.string()));
  }
  return true;
}

void Archive::settle() {
  for (const fs::path& folder : std::exchange(changed_folders_, {}))
    services_.files.file_system.settle(folder);
}

}  // namespace weir::core
