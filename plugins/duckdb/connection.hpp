// Statements and their results. A statement that fails once it runs takes its whole transaction with it.
#pragma once

#include <functional>

#include "duckdb/column_type.hpp"
#include "duckdb/engine.hpp"

namespace weir::duck {

/// `text` as a constant. Throws a mistake for a NUL.
std::string literal(std::string_view text);

class Result {
 public:
  explicit Result(const Engine& engine) : engine_(engine) {}
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;
  ~Result() { duckdb_destroy_result(&raw_); }

  RawResult* raw() { return &raw_; }
  /// Throws the statement's error, if it has met one.
  void check();
  /// Null at the end.
  Owned<RawChunk, duckdb_destroy_data_chunk> next_chunk();

 private:
  const Engine& engine_;
  RawResult raw_{};
};

/// A value of a vector of text or bytes.
std::optional<std::string_view> text_at(RawVector* vector, Count row);

struct ResultColumn {
  std::string name;
  ColumnType type;
};

class Connection {
 public:
  using Row = std::span<const std::string_view>;

  /// The engine must outlast it.
  explicit Connection(const Engine& engine);

  RawConnection* raw() const { return connection_.get(); }
  const Engine& engine() const { return engine_; }

  /// `texts` are bound to $1, $2... Answers whether it gave a row.
  bool run(const std::string& sql, const TextList& texts = {});
  /// Gives how many rows an INSERT, UPDATE or DELETE met.
  std::uint64_t change(const std::string& sql);
  /// A query's values as text. A null is empty.
  void each_row(const std::string& query, const TextList& texts, const std::function<void(Row)>& visit);
  std::vector<TextList> rows(const std::string& query, const TextList& texts = {});
  /// The first value of the first row, or empty.
  std::string value(const std::string& query, const TextList& texts = {});

  /// Runs nothing, and so leaves the transaction unharmed if it throws. Empty unless the statement is a
  /// query.
  std::vector<ResultColumn> describe(const std::string& sql);
  /// Runs a query as far as its first rows. The connection is the result's until that ends.
  std::unique_ptr<Result> stream(const std::string& query);

 private:
  using Statement = Owned<RawStatement, duckdb_destroy_prepare>;

  Statement prepare(const std::string& sql);
  std::unique_ptr<Result> execute(const std::string& sql, const TextList& texts);

  const Engine& engine_;
  Owned<RawConnection, duckdb_disconnect> connection_;
};

}  // namespace weir::duck
