#include "duckdb/engine.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "duckdb/connection.hpp"
#include "duckdb/offer.hpp"
#include "text/pieces.hpp"

namespace weir::duck {
namespace {

/// DuckDB makes it when it first spills, and removes it at the end.
std::string fresh_spill_folder() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) throw failure("the temporary folder can't be used: " + error.message());
  std::random_device random;
  return parent / fmt::format("weir-duckdb-{:08x}{:08x}", random(), random());
}

}  // namespace

Engine::Engine(const std::string& path, std::string name, Settings settings, Services services)
    : name_(std::move(name)) {
  settings.insert({{"threads", std::to_string(services.threads())},
                   {"temp_directory", fresh_spill_folder()},
                   {"autoinstall_known_extensions", "false"},
                   {"autoload_known_extensions", "false"}});
  RawConfig* made = nullptr;
  duckdb_create_config(&made);
  const Owned<RawConfig, duckdb_destroy_config> config(made);
  for (const auto& [setting, value] : settings) {
    if (duckdb_set_config(config.get(), setting.c_str(), value.c_str()) != State::Done)
      throw bug("DuckDB refuses its setting " + setting);
  }

  // With no prefix, a file's ending or its first bytes could have it opened as another kind of database.
  const std::string target = path.empty() ? ":memory:" : "duckdb:" + path;
  RawDatabase* opened = nullptr;
  char* complaint = nullptr;
  if (duckdb_open_ext(target.c_str(), &opened, config.get(), &complaint) != State::Done)
    throw error(taken_text(complaint));
  database_.reset(opened);

  Connection connection(*this);
  accept_offers(connection.raw());
  for (const char* setting : {"TimeZone = 'UTC'", "Calendar = 'gregorian'", "enable_external_access = false",
                              "lock_configuration = true"}) {
    connection.run(std::string("SET GLOBAL ") + setting);
  }
}

// After the first line come suggestions, and then the place in a statement, which may be weir's and not the
// user's. What DuckDB suggests for want of memory is settings that users don't have here.
Error Engine::error(std::string_view message) const {
  message = message.substr(0, message.find("\n\nLINE "));
  const std::string_view first_line = message.substr(0, message.find('\n'));
  std::string hint(trimmed(message.substr(first_line.size()), " \n\t"));
  if (first_line.starts_with("Out of Memory")) hint = name_.empty() ? "give the run more memory" : "";
  return failure(std::string(first_line)).in_file(name_).with_hint(hint);
}

}  // namespace weir::duck
