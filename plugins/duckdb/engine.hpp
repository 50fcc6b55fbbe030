// A running DuckDB, with one database. It reads no other file and installs nothing.
#pragma once

#include <map>
#include <weir/services.hpp>

#include "duckdb/c_api.hpp"

namespace weir::duck {

class Engine {
 public:
  using Settings = std::map<std::string, std::string>;

  /// `path` is empty for a database in memory. Errors are said to be in the file `name`.
  Engine(const std::string& path, std::string name, Settings settings, Services services);

  RawDatabase* raw() const { return database_.get(); }
  /// One of DuckDB's messages, as a failure.
  Error error(std::string_view message) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  Owned<RawDatabase, duckdb_close> database_;
};

}  // namespace weir::duck
