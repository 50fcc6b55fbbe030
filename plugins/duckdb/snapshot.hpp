// A database that is read as many tables. They are of one moment, since nobody can write an open file.
#pragma once

#include "duckdb/connection.hpp"
#include "duckdb/open_file.hpp"
#include "tables/snapshot.hpp"

namespace weir::duck {

struct Reading {
  Reading(const Location& location, Services services) : file(location, Access::Read, services) {}

  OpenFile file;
  Connection connection{file.engine()};
};

class DuckSnapshot final : public tables::Snapshot {
 public:
  DuckSnapshot(const Location& location, Services services)
      : Snapshot(services), reading_(std::make_unique<Reading>(location, services)) {}

 private:
  std::vector<tables::FoundTable> find_tables() override;
  tables::TableStudy study(const ListedTable& table, tables::LeftBehind& left) override;
  void end() override { reading_.reset(); }

  std::unique_ptr<Reading> reading_;
};

}  // namespace weir::duck
