#include "folder.hpp"

#include <fstream>

#include "native/program.hpp"
#include "platform/descriptor.hpp"

namespace weir::verifying {
namespace {

namespace fs = std::filesystem;

/// Absolute, since a plugin may change the current directory, and everything in this one gets removed.
fs::path root;

}  // namespace

void enter_folder(const fs::path& folder) {
  root = fs::absolute(folder);
  fs::create_directory(root);
  native::set_temporary_folder(root);
  reset_folder({});
}

void reset_folder(const Files& files) {
  fs::current_path(root);
  for (const auto& entry : std::vector(fs::directory_iterator(root), {})) fs::remove_all(entry);
  for (const auto& [name, bytes] : files) {
    fs::create_directories((root / name).parent_path());
    if (!name.ends_with('/')) write_file(root / name, bytes);
  }
}

Files read_folder() {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const std::string name = entry.path().lexically_relative(root).generic_string();
    files[entry.is_directory() ? name + "/" : name] = entry.is_regular_file() ? read_file(entry) : "";
  }
  return files;
}

std::optional<std::string> change_between(const Files& before, const Files& after) {
  for (const auto& [name, bytes] : after) {
    if (!before.contains(name)) return "left " + quote(name) + " behind";
    if (before.at(name) != bytes) return "changed " + quote(name);
  }
  for (const auto& [name, bytes] : before) {
    if (!after.contains(name)) return "removed " + quote(name);
  }
  return std::nullopt;
}

std::string read_file(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

void write_file(const fs::path& path, std::string_view bytes) {
  core::Descriptor::create(path, path.string()).write(bytes);
}

}  // namespace weir::verifying
