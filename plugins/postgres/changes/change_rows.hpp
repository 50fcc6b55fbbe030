// The server's messages as raw rows, in the columns of FollowedTable::schema().
#pragma once

#include "postgres/changes/followed_table.hpp"
#include "postgres/money.hpp"
#include "tables/change_stream.hpp"
#include "tables/raw_fields.hpp"

namespace weir::pg {

/// The `_lsn` and the `_at` of a transaction's rows.
struct Stamp {
  Stamp() = default;
  Stamp(Lsn lsn_, std::int64_t micros_since_1970);

  std::string lsn;
  std::string at;
};

class ChangeRows {
 public:
  ChangeRows(const FollowedTable& table, MoneyStyle money) : table_(table), money_(std::move(money)) {}

  /// The rows that follow have these columns. Throws a failure where they don't suit the table.
  void expect(const RelationMessage& relation);
  bool expects_any() const { return has_relation_; }
  void forget_relation() { has_relation_ = false; }

  void add(const RowMessage& message, const Stamp& stamp, tables::RawRows& rows) const;
  void add_truncate(const Stamp& stamp, tables::RawRows& rows) const;
  /// `row` has a value for each of the table's columns.
  void add_read(const Result& row, const Stamp& stamp, tables::RawRows& rows) const;

 private:
  SentRow in_table_order(const SentRow& sent) const;
  void append_value(Buffer& out, std::size_t column, const SentValue& value) const;
  void append(tables::Op op, const SentRow& values, const SentRow* moved_from, const Stamp& stamp,
              tables::RawRows& rows) const;

  const FollowedTable& table_;
  MoneyStyle money_;
  bool has_relation_ = false;
  std::vector<std::optional<std::size_t>> places_;  // For each of the relation's columns, the table's.
};

tables::Decoded decode_changes(const tables::RawRows& rows, const Schema& schema, const Needs& needs);

}  // namespace weir::pg
