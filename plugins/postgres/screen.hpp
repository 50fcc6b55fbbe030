// Foresees which rows of a batch a table will refuse.
//
// It learns from each refusal which constraint is being broken, and has the server test the whole batch
// against that in one query. It knows CHECK, NOT NULL, unique indexes and foreign keys on the stream's own
// columns. What it says is a guess, which the table itself must confirm.
#pragma once

#include <set>

#include "postgres/catalog.hpp"
#include "postgres/copy_rows.hpp"
#include "tables/batch_writer.hpp"

namespace weir::pg {

class Screen {
 public:
  /// `columns` and their `types` are those of the packed rows.
  Screen(Client client, Relation table, TextList columns, std::vector<PgType> types, CopyFormat format);

  /// Whether it has been told of a constraint since it last looked at rows.
  bool has_news() const { return !news_.empty(); }
  void learn(const ServerError& refusal);

  tables::Suspects suspects(std::span<const Column> rows);

 private:
  /// What a refusal names: a constraint, or else a column.
  struct Broken {
    std::string state;
    std::string name;
    auto operator<=>(const Broken&) const = default;
  };

  struct Test {
    std::vector<std::size_t> fields;
    std::string condition;  // On the rows `s`, which have those fields and their numbers.
    bool compares_rows = false;
  };

  std::optional<Test> test_of(const Broken& broken) const;
  Result run(const Test& test, std::span<const Column> rows) const;

  Client client_;
  Relation table_;
  TextList columns_;
  std::vector<PgType> types_;
  CopyFormat format_;
  std::set<Broken> known_;
  std::vector<Broken> news_;
  std::vector<Test> tests_;
};

}  // namespace weir::pg
