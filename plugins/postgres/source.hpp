// The source `postgres`. One statement streams the rows, which are cut into splits and decoded in parallel.
#pragma once

#include <weir/source.hpp>

#include "postgres/catalog.hpp"
#include "postgres/connection.hpp"
#include "postgres/statements.hpp"

namespace weir::pg {

class PostgresSource : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  PostgresSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

 private:
  struct RawRows {
    std::size_t count = 0;
    Buffer fields;  // See append_raw_field().
  };
  class RowsSplit;

  Client begin_reading();
  void find_table(const std::string& table, const Catalog& catalog);
  void keep_misfits_as_text(const Client& client, const std::vector<PgType>& types);
  void start_statement();
  RawRows fetch();
  void check_columns(const Result& row) const;
  void spool();
  RawRows read_spool();

  Services services_;
  Address address_;
  std::optional<ScopedConnection> connection_;  // Until the last row has come.
  std::string table_;                           // As SQL, unless this reads a query.
  Statement statement_;
  Schema schema_;
  std::vector<Oid> oids_;
  Needs needs_;

  bool started_ = false;
  std::uint64_t next_record_ = 1;
  std::optional<File> spool_;
  std::uint64_t spool_position_ = 0;
};

}  // namespace weir::pg
