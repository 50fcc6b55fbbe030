// A database file in use. It has one writer, or any number of readers, and the others wait their turn.
#pragma once

#include "duckdb/engine.hpp"
#include "duckdb/location.hpp"

namespace weir::duck {

enum class Access : std::uint8_t { Read, Write };

class OpenFile {
 public:
  /// A writer makes a missing file, with its folders. They are removed again unless it calls keep().
  OpenFile(const Location& location, Access access, Services services);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  const Engine& engine() const { return *engine_; }
  void keep() { made_.clear(); }

 private:
  bool try_to_open(Services services);
  void remove_made() noexcept;

  Location location_;
  Access access_;
  std::shared_ptr<Engine> engine_;
  std::vector<std::filesystem::path> made_;  // The file, and then its folders from the innermost.
};

}  // namespace weir::duck
