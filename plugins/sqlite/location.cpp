#include "sqlite/location.hpp"

#include "native/real_path.hpp"

namespace weir::sqlite {
namespace {

namespace fs = std::filesystem;

/// Being absolute, the result is never taken for a URI or for ":memory:".
fs::path resolved(std::string_view utf8) {
  std::error_code left_to_sqlite;
  return native::real_path(std::u8string(utf8.begin(), utf8.end()), left_to_sqlite);
}

void check_path(const std::string& path) {
  if (const std::size_t end = path.find_first_of(":/");
      end != std::string::npos && end > 0 && path.substr(end, 3) == "://") {
    throw mistake("a SQLite database must be a local file, and " + quote(path.substr(0, path.find('?'))) +
                  " is a URL")
        .with_hint("copy the file with another program first, or afterwards");
  }
  if (path.empty() || path == "-" || path.find('\0') != std::string::npos) {
    throw mistake("a SQLite database needs a file, and " + quote(path) + " names none");
  }
  if (path.ends_with(".gz") || path.ends_with(".zst") || path.ends_with(".bz2") || path.ends_with(".xz")) {
    throw mistake("a SQLite database can't be read or written compressed");
  }
}

sqlite3* borrowed(const std::string& name, Services services) {
  auto* handle = services.borrow<sqlite3>("sqlite3/1", name);
  if (!handle) {
    throw mistake("no SQLite connection is lent under the name " + quote(name))
        .with_hint("only a program that embeds weir can lend one; for a file, use \"path\"");
  }
  // The version string is a static array, so its address tells one copy of the library from another.
  if (services.borrow<const char>("sqlite3.libversion/1", name) != sqlite3_libversion()) {
    throw mistake("the connection " + quote(name) + " is not known to come from this plugin's copy of SQLite")
        .with_hint(
            "link the program to the same shared SQLite library as the plugin, and lend what its\n"
            "sqlite3_libversion() returns under the same name, as \"sqlite3.libversion/1\"");
  }
  return handle;
}

}  // namespace

void Location::declare(Description& description, const char* path_help) {
  description.optional<std::string>("path", path_help)
      .optional<std::string>("connection",
                             "In place of `path`: the name of a connection that an embedding program lends.")
      .option<double>("busy_timeout", "How many seconds to wait for another connection's lock.", "30");
}

Location Location::read(const Options& options, Services services) {
  if (options.has("path") == options.has("connection")) {
    throw mistake(options.has("path") ? "\"path\" and \"connection\" can't both be given"
                                      : "the option \"path\" is missing");
  }
  Location location;
  location.busy_timeout = std::chrono::duration<double>(options.get<double>("busy_timeout"));
  if (location.busy_timeout.count() < 0) throw mistake("a wait can't be negative").in_option("busy_timeout");
  if (options.has("path")) {
    location.name = options.get<std::string>("path");
    for_option("path", [&] { check_path(location.name); });
    location.file = resolved(location.name);
  } else {
    location.name = options.get<std::string>("connection");
    location.lent = for_option("connection", [&] { return borrowed(location.name, services); });
    const char* file = sqlite3_db_filename(location.lent, "main");
    if (file && *file) location.file = resolved(file);
  }
  return location;
}

bool Location::is_same_as(const Location& other) const {
  if (lent && lent == other.lent) return true;
  std::error_code missing;
  return !file.empty() && (file == other.file || fs::equivalent(file, other.file, missing));
}

std::string Location::lasting_name() const { return file.empty() ? name : utf8_of(file); }

sqlite3_file* file_of(sqlite3* handle) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  return file && file->pMethods ? file : nullptr;
}

bool has_moved(sqlite3* handle) {
  int moved = 0;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

std::string utf8_of(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace weir::sqlite
