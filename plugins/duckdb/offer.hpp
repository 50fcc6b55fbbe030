// Rows that SQL reads straight from weir's memory, through a table function.
#pragma once

#include <weir/column.hpp>

#include "duckdb/c_api.hpp"

namespace weir::duck {

/// The column of an offer that numbers its rows from 0.
inline constexpr const char* row_number = "_weir_row";

/// A binary column with each row's values as raw fields. A number is its bytes, and a list or a struct is the
/// fields of its parts.
Column pack(const Chunk& chunk);

/// Makes the function known to the connection's database.
void accept_offers(RawConnection* connection);

struct OfferedRows {
  void add(const Column& packed);

  Schema schema;
  std::vector<std::string_view> rows;
  std::vector<Column> owners;
};

class Offer {
 public:
  explicit Offer(OfferedRows rows);
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;
  ~Offer();

  const OfferedRows& rows() const { return *rows_; }
  /// What FROM takes. The columns are `row_number`, and value(0), value(1)...
  std::string sql() const;
  static std::string value(std::size_t column) { return "c" + std::to_string(column); }

 private:
  std::shared_ptr<const OfferedRows> rows_;
  std::int64_t id_;
};

}  // namespace weir::duck
