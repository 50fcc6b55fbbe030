#include "files/stage.hpp"

#include <fmt/core.h>

#include <random>
#include <weir/error.hpp>

#include "messages/crash_notes.hpp"

namespace weir::core {
namespace {

constexpr std::string_view stage_mark = ".weir-";

void remove_abandoned(const fs::path& folder, std::string_view prefix) {
  std::error_code unreadable;
  for (fs::directory_iterator it(folder, unreadable), end; !unreadable && it != end;
       it.increment(unreadable)) {
    if (!it->path().filename().string().starts_with(prefix)) continue;
    std::error_code ignored;
    if (const auto held = Descriptor::lock_folder(it->path())) fs::remove_all(it->path(), ignored);
  }
}

}  // namespace

NewFolders::~NewFolders() {
  std::error_code not_empty;
  for (auto folder = made_.rbegin(); folder != made_.rend(); ++folder) fs::remove(*folder, not_empty);
}

void NewFolders::make(const fs::path& folder) {
  if (const auto facts = file_facts(folder); facts && facts->is_folder) return;
  if (folder.has_relative_path()) make(folder.parent_path());
  std::error_code error;
  if (fs::create_directory(folder, error)) {
    made_.push_back(folder);
    leave_crash_note(CrashNote::NewFolder, folder.string());
  }
  if (error) throw failure("the folder can't be created: " + error.message()).in_file(folder.string());
}

Stage::Stage(const fs::path& folder, const std::string& name) {
  folders_.make(folder);
  const std::string prefix =
      fmt::format("{}{:08x}-", stage_mark, static_cast<std::uint32_t>(std::hash<std::string>()(name)));
  remove_abandoned(folder, prefix);
  // Another run may take the folder for abandoned in the moment before it is locked.
  for (int tries = 0; !lock_; ++tries) {
    path_ = folder / fmt::format("{}{:08x}", prefix, std::random_device()());
    std::error_code error;
    if (fs::create_directory(path_, error)) lock_ = Descriptor::lock_folder(path_);
    if (error || (!lock_ && tries == 10)) {
      throw failure("nothing can be created in this folder: " +
                    (error ? error.message() : "it can't be locked"))
          .in_file(folder.string());
    }
  }
  leave_crash_note(CrashNote::Stage, path_.string());
}

Stage::~Stage() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Stage::publish(const fs::path& staged, const fs::path& target) {
  folders_.make(target.parent_path());
  replace_file(staged, target);
}

void remove_stages(const std::vector<std::string>& stages, const std::vector<std::string>& new_folders) {
  std::error_code ignored;
  // The names come from memory that may have been damaged, so each is checked to be of its kind.
  for (const fs::path stage : stages) {
    if (stage.filename().string().starts_with(stage_mark)) fs::remove_all(stage, ignored);
  }
  for (auto folder = new_folders.rbegin(); folder != new_folders.rend(); ++folder) {
    if (fs::is_directory(*folder, ignored)) fs::remove(*folder, ignored);
  }
}

}  // namespace weir::core
