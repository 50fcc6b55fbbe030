// The rows of a query, as they stream in. It is a prepared statement, since the server rounds a float that it
// sends as text to six digits.
#pragma once

#include "mysql/column_type.hpp"
#include "mysql/connection.hpp"
#include "tables/server_names.hpp"
#include "tables/source.hpp"

namespace weir::my {

struct ResultColumn {
  std::string name;
  ColumnType type;  // With only what natural() needs.
  // Where it is a table's column as it stands.
  tables::TableName table;
  std::string own_name;
};

inline bool is_zero_date(std::string_view text) {
  return text.find_first_not_of("0-:. ") == std::string_view::npos;
}

class Rows {
 public:
  /// Runs nothing yet. The connection must last as long as this.
  Rows(Connection& connection, const std::string& sql);
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  /// If rows are left, the connection is good for nothing afterwards.
  ~Rows();

  std::vector<ResultColumn> columns() const;

  void start();
  /// Adds the next row as raw fields, or gives false at the end.
  bool fetch(tables::RawRows& rows);
  /// Leaves the connection good for another statement.
  void skip_the_rest();

  /// A date of all zeros is given as a null.
  bool nulls_zero_dates = false;

 private:
  /// Where the library puts a field.
  struct Slot {
    Family family = Family::Other;
    std::string bytes;
    unsigned long length = 0;
    my_bool is_null = 0;
  };

  [[noreturn]] void fail() const;
  void bind();
  /// True if a slot had to grow.
  bool fetch_long_fields();
  void append(const Slot& slot, Buffer& out) const;

  Connection& connection_;
  std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement_;
  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> binds_;
  bool has_rows_left_ = false;
};

}  // namespace weir::my
