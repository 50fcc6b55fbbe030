// The source `mysql`. One statement streams all the rows.
#pragma once

#include "mysql/catalog.hpp"
#include "mysql/decode.hpp"
#include "mysql/reading.hpp"

namespace weir::my {

class MySqlSource final : public tables::TableSource {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static std::optional<Remembering> remembers(const Options& options, Services services);
  static std::shared_ptr<void> list_tables(const Options& options, Services services,
                                           const TableChoice& choice);

  MySqlSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;

 private:
  tables::RawRows fetch() override;
  tables::Decoded decode(const tables::RawRows& rows) const override {
    return decode_rows(rows, schema_, needs_);
  }
  std::string show(const tables::RawRows& rows, std::size_t row) const override {
    return tables::show_fields(rows.from(row), schema_.size());
  }

  void find_table(Connection& connection, const std::string& table);
  void find_columns(Connection& connection);
  TextList wanted_columns() const;
  void narrow_to_cursor();
  void start_statement();
  void check_columns(std::span<const ResultColumn> columns) const;
  /// Gives false at the end.
  bool fetch_into(tables::RawRows& rows) const;

  bool nulls_zero_dates_;
  std::shared_ptr<Reading> reading_;  // Until the last row has come.
  bool has_started_ = false;
  std::weak_ptr<Rows> rows_;
  std::string server_;              // As Server::place.
  std::optional<TableName> table_;  // Unless this reads a query.
  std::string query_;
  Schema schema_;
  std::vector<ColumnType> sent_types_;  // As the statement describes its columns.
  Needs needs_;
};

}  // namespace weir::my
