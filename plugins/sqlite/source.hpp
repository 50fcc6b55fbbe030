// The source `sqlite`.
#pragma once

#include <weir/source.hpp>

#include "inference/type_options.hpp"
#include "sqlite/decoder.hpp"

namespace weir::sqlite {

/// SQLite is stepped in next_split(), and the values are turned into columns in each split's read().
class SqliteSource final : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  SqliteSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

 private:
  class BlockSplit;

  Statement prepare_table(const Options& options, SourceSetup& setup);
  Statement prepare_own_query(const std::string& sql);
  void find_types(const TypeOptions& types);
  Block fetch(std::size_t max_rows);
  void disconnect();

  Services services_;
  Location location_;
  std::optional<Connection> connection_;
  Statement query_;
  bool can_rewind_ = false;
  bool ended_ = false;
  Spool spool_;  // Rows that were fetched early. They come before those that `query_` has left.
  TextList names_;
  std::vector<Reading> readings_;
  std::vector<bool> wanted_;
  Needs needs_;
  std::uint64_t records_ = 0;
};

}  // namespace weir::sqlite
