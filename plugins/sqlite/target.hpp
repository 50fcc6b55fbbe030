// The table that one destination writes.
#pragma once

#include "sqlite/encoder.hpp"
#include "sqlite/inserter.hpp"
#include "tables/table_options.hpp"

namespace weir::sqlite {

class Target {
 public:
  /// Throws a mistake where the stream can't go into any table with these options.
  Target(tables::TableOptions options, Schema stream);

  const tables::TableOptions& options() const { return options_; }
  bool has_index() const { return has_index_; }

  /// Creates the table or adds to its columns as needed, and gets ready to insert. It is called in each
  /// transaction, since others may change the table between two.
  void define(Connection& connection);
  /// Lets go of the connection.
  void release() { inserter_.reset(); }

  /// Any thread may call this once define() has been called.
  Encoded encode(const Chunk& chunk) const { return encode_records(chunk, stream_, *rules_); }
  void insert(const Column& records, const Inserter::Refuse& refuse);

 private:
  void create(Connection& connection) const;
  void check_not_generated(const TableInfo& table) const;
  /// Gives whether there were any to add.
  bool add_missing_columns(Connection& connection, const TableInfo& table) const;
  void keep_rules(std::vector<ColumnRule> rules);

  tables::TableOptions options_;
  Schema stream_;
  std::vector<std::size_t> key_;
  bool has_index_;
  std::optional<std::vector<ColumnRule>> rules_;  // Set once.
  std::optional<Inserter> inserter_;
};

}  // namespace weir::sqlite
