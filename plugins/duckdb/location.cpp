#include "duckdb/location.hpp"

#include "tables/database_file.hpp"

namespace weir::duck {

void Location::declare(Description& description, const char* path_help) {
  description.option<std::string>("path", path_help)
      .option<double>("busy_timeout", "How many seconds to wait while another program has the file.", "30")
      .extensions({".duckdb"});
}

Location Location::read(const Options& options) {
  return {.name = options.get<std::string>("path"),
          .file = tables::read_database_file(options, "DuckDB"),
          .busy_timeout = tables::read_busy_timeout(options)};
}

bool Location::is_same_as(const Location& other) const { return tables::is_same_file(file, other.file); }

bool Location::is_missing() const { return tables::is_missing(file); }

}  // namespace weir::duck
