// Records put into a table, so that a row that the database refuses costs that row alone.
#pragma once

#include <functional>
#include <weir/column.hpp>

#include "sqlite/catalog.hpp"

namespace weir::sqlite {

class Inserter {
 public:
  /// Told of each refused row, in rising order. Nothing of that row is left in the database.
  using Refuse = std::function<void(std::size_t row, const Error& why)>;

  /// A record holds a value for each of `columns`. With a `key`, some of those, rows are upserted.
  Inserter(Connection& connection, const TableInfo& table, const TextList& columns, const TextList& key = {});

  /// Must be called within a transaction.
  void insert(const Column& records, const Refuse& refuse);

 private:
  /// Gives how many of the rows from `first` on were dealt with.
  std::size_t insert_group(const Column& records, std::size_t first, const Refuse& refuse);
  void insert_alone(const Column& records, std::size_t row, const Refuse& refuse);
  std::optional<Error> try_row(const char* record);

  void prepare_upsert(const TableInfo& table, const TextList& columns, const TextList& key,
                      const std::string& verb);
  void bind(Statement& statement, int first, const char* record) const;
  std::string values(std::size_t rows) const;
  Error refusal() const;

  Connection& connection_;
  int width_;
  bool is_view_;
  std::string into_;  // INTO table (columns)
  Statement one_;
  Statement update_;            // Where set, it is tried before `one_`.
  std::size_t group_rows_ = 0;  // 0 where rows must go in one at a time.
  Statement group_;
  Statement mark_, undo_, release_;  // Set where a row needs a savepoint around it.
};

}  // namespace weir::sqlite
