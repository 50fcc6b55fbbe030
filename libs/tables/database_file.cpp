#include "tables/database_file.hpp"

#include "native/real_path.hpp"

namespace weir::tables {
namespace {

namespace fs = std::filesystem;

void check_database_path(const std::string& path, const std::string& product) {
  const std::string subject = "a " + product + " database";
  if (const std::size_t end = path.find_first_of(":/");
      end != std::string::npos && end > 0 && path.substr(end, 3) == "://") {
    throw mistake(subject + " must be a local file, and " + quote(path.substr(0, path.find('?'))) +
                  " is a URL")
        .with_hint("copy the file with another program first, or afterwards");
  }
  if (path.empty() || path == "-" || path.find('\0') != std::string::npos) {
    throw mistake(subject + " needs a file, and " + quote(path) + " names none");
  }
  if (path.ends_with(".gz") || path.ends_with(".zst") || path.ends_with(".bz2") || path.ends_with(".xz")) {
    throw mistake(subject + " can't be read or written compressed");
  }
}

}  // namespace

fs::path resolved(std::string_view utf8) {
  std::error_code left_to_the_database;
  return native::real_path(std::u8string(utf8.begin(), utf8.end()), left_to_the_database);
}

fs::path read_database_file(const Options& options, const std::string& product) {
  const auto path = options.get<std::string>("path");
  for_option("path", [&] { check_database_path(path, product); });
  return resolved(path);
}

std::chrono::duration<double> read_busy_timeout(const Options& options) {
  const auto seconds = options.get<double>("busy_timeout");
  if (seconds < 0) throw mistake("a wait can't be negative").in_option("busy_timeout");
  return std::chrono::duration<double>(seconds);
}

bool is_missing(const fs::path& path) {
  std::error_code error;
  return path.has_relative_path() && fs::symlink_status(path, error).type() == fs::file_type::not_found;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return a == b || fs::equivalent(a, b, missing);
}

fs::path nearest_folder(const fs::path& file) {
  std::error_code error;
  fs::path folder = file.parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  return folder;
}

std::vector<fs::path> make_folders_of(const fs::path& file, const std::string& name) {
  std::vector<fs::path> missing;
  for (fs::path path = file; is_missing(path); path = path.parent_path()) missing.push_back(path);
  std::error_code error;
  if (!missing.empty()) fs::create_directories(file.parent_path(), error);
  if (error) throw failure("its folder can't be made: " + error.message()).in_file(name);
  return missing;
}

}  // namespace weir::tables
