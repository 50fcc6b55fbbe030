// A DuckDB database as libs/tables wants it. The file is open only during a transaction, since that keeps
// everyone else from reading it.
#pragma once

#include "duckdb/key_maker.hpp"
#include "duckdb/open_file.hpp"
#include "duckdb/undo_log.hpp"
#include "tables/store.hpp"

namespace weir::duck {

class DuckDatabase final : public tables::Database {
 public:
  /// The run's one for the destinations in that file.
  static DuckDatabase& of(const Location& location, Services services);

  DuckDatabase(Location location, Services services);

  const Location& location() const { return location_; }
  tables::Store& store() { return store_; }
  /// Within a transaction.
  Connection& connection() { return *connection_; }
  /// Null unless there is a savepoint.
  UndoLog* undo_log() { return undo_log_.get(); }

  void begin() override;
  bool begin_looking() override;
  void prepare() override {}  // No constraint waits for the commit.
  void commit() override;
  void roll_back() noexcept override;
  void check_may_write() override;
  TextList foresee_creating(const std::string& name, bool creates_schema) override;

  bool run(const std::string& sql, const TextList& texts) override { return connection_->run(sql, texts); }
  std::uint64_t change(const std::string& sql) override { return connection_->change(sql); }
  std::uint64_t count(const std::string& sql) override { return std::stoull(connection_->value(sql)); }
  void each_row(const std::string& sql, const TextList& texts,
                const std::function<void(Row)>& visit) override {
    connection_->each_row(sql, texts, visit);
  }
  void set_savepoint() override { undo_log_ = std::make_unique<UndoLog>(*connection_); }
  void end_savepoint(bool takes_back) override;

  std::unique_ptr<tables::Table> find_table(const std::string& name) override;
  std::string declaration_of(const Type& type) override { return duck::declaration_of(type); }
  void create_table(const std::string& name, const std::string& body) override;
  void create_schema_of(const std::string& name) override;
  std::string own_table(const std::string& name, const std::string& body) override;
  void create_own_table_as(const std::string& name, const std::string& query,
                           const TextList& indexed) override;
  tables::KeyMaker* key_maker() override { return &key_maker_; }

  void drop_table(const tables::Table& table) override;
  std::uint64_t delete_rows(const tables::Table& table, const std::string& condition) override;
  std::vector<std::uint64_t> empty(std::span<const tables::Table* const> tables,
                                   std::vector<tables::ForeignKey> from_outside) override;

 private:
  void open(Access access);

  Location location_;
  Services services_;
  std::unique_ptr<OpenFile> file_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<UndoLog> undo_log_;
  DuckKeyMaker key_maker_{*this};
  tables::Store store_{*this};
};

}  // namespace weir::duck
