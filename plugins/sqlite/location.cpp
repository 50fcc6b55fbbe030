#include "sqlite/location.hpp"

#include "tables/database_file.hpp"

namespace weir::sqlite {
namespace {

namespace fs = std::filesystem;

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
  location.busy_timeout = tables::read_busy_timeout(options);
  if (options.has("path")) {
    location.name = options.get<std::string>("path");
    location.file = tables::read_database_file(options, "SQLite");
  } else {
    location.name = options.get<std::string>("connection");
    location.lent = for_option("connection", [&] { return borrowed(location.name, services); });
    const char* file = sqlite3_db_filename(location.lent, "main");
    if (file && *file) location.file = tables::resolved(file);
  }
  return location;
}

bool Location::is_same_as(const Location& other) const {
  if (lent && lent == other.lent) return true;
  return !file.empty() && tables::is_same_file(file, other.file);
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
