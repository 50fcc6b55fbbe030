// The source `postgres`.
#pragma once

#include "notes/notes.hpp"
#include "postgres/binary_rows.hpp"
#include "postgres/catalog.hpp"
#include "postgres/connection.hpp"
#include "postgres/copied_rows.hpp"
#include "postgres/decode.hpp"
#include "postgres/money.hpp"
#include "postgres/page_ranges.hpp"
#include "postgres/snapshot.hpp"
#include "postgres/statements.hpp"

namespace weir::pg {

class PostgresSource final : public tables::TableSource {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static std::optional<Remembering> remembers(const Options& options, Services services);
  static std::shared_ptr<void> list_tables(const Options& options, Services services,
                                           const TableChoice& choice);

  PostgresSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;

 private:
  tables::RawRows fetch() override;
  tables::Decoded decode(const tables::RawRows& rows) const override {
    return binary_ ? binary_->decode(rows) : decode_rows(rows, schema_, needs_);
  }
  std::string show(const tables::RawRows& rows, std::size_t row) const override {
    return binary_ ? binary_->show(rows.from(row)) : tables::show_fields(rows.from(row), schema_.size());
  }

  Client begin_reading();
  void find_table(const std::string& table, const Catalog& catalog);
  void find_columns(const Client& client, Catalog& catalog);
  void prepare_cursor(const tables::CursorOptions& options, const SourceSetup& setup);
  void narrow_to_cursor(const Client& client);
  void keep_misfits_as_text(const Client& client);
  std::string wanted_columns() const;
  void start_statement();
  bool can_copy() const;
  void start_copy(const Client& client);
  tables::RawRows fetch_selected();
  void disconnect();
  void append_row(const Result& row, tables::RawRows& rows) const;
  void check_columns(const Result& row) const;

  Notes notes_;
  Address address_;
  PostgresSnapshot* snapshot_;                    // Null unless this reads one of many tables.
  std::string database_;                          // As Session::database.
  std::shared_ptr<ScopedConnection> connection_;  // Until the last row has come.
  std::optional<Relation> table_;                 // Unless this reads a query.
  Statement statement_;
  Schema schema_;
  std::vector<Oid> oids_;
  std::vector<int> modifiers_;
  std::vector<PgType> types_;
  std::vector<bool> readable_;       // Whether the user may select each column.
  std::optional<MoneyStyle> money_;  // Where a column holds any.
  Needs needs_;
  bool started_ = false;
  std::size_t most_connections_;
  // Where the rows come by COPY: the first, and one of the others until the last row.
  std::optional<BinaryRows> binary_;
  std::optional<CopiedRows> copy_;
  std::unique_ptr<PageRanges> ranges_;
};

}  // namespace weir::pg
