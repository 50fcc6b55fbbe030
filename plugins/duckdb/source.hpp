// The source `duckdb`.
#pragma once

#include "duckdb/query.hpp"
#include "duckdb/snapshot.hpp"

namespace weir::duck {

class DuckSource final : public tables::TableSource {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static std::optional<Remembering> remembers(const Options& options, Services services);
  static std::shared_ptr<void> list_tables(const Options& options, Services services,
                                           const TableChoice& choice);

  DuckSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;

 private:
  tables::RawRows fetch() override;
  tables::Decoded decode(const tables::RawRows& rows) const override {
    return decode_rows(rows, schema_, needs_);
  }
  std::string show(const tables::RawRows& rows, std::size_t row) const override {
    return show_row(rows.from(row), schema_);
  }

  void narrow_to_cursor(const ColumnType& type);
  void let_go();

  Location location_;
  std::unique_ptr<Reading> reading_;  // Until the last row has come.
  std::string query_;
  std::optional<std::string> count_of_nulls_;
  std::optional<QueryRows> rows_;
  Schema schema_;
  Needs needs_;
};

}  // namespace weir::duck
