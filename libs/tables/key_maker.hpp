// What a database supplies so that its new tables get the keys of their sources. blueprint.hpp, late_keys.hpp
// and load_order.hpp decide what is made and when; this only says how. All is called within a transaction.
#pragma once

#include <weir/facts.hpp>

#include "tables/table.hpp"

namespace weir::tables {

/// Parts a ColumnFacts::declaration from the name of its collation, if it has one.
inline constexpr std::string_view collate_words = " COLLATE ";

/// A foreign key to be made. Its columns are named as the two tables have them.
struct Reference {
  /// From FOREIGN KEY on. `parent_sql` is how it names the parent.
  std::string clause(const std::string& parent_sql) const;

  const Table* child;
  const Table* parent;
  ReferenceFacts key;
};

/// How CREATE TABLE makes a column number the rows.
struct Numbering {
  std::string declaration;
  std::string words;   // After the declaration and NOT NULL.
  std::string in_key;  // After the column's name in PRIMARY KEY (...).
};

class KeyMaker {
 public:
  /// Which keys are part of CREATE TABLE. The others are built after the rows, which is faster.
  enum class Early : std::uint8_t {
    Nothing,
    Constraints,  // The primary key, and the unique keys that the source's table declared.
    UniqueKeys,   // Unique indexes too.
  };

  virtual ~KeyMaker() = default;

  virtual Early early() const = 0;
  /// The column's declaration, which comes from a database of this kind, as SQL that is nothing but a type.
  /// Nothing where there is no such type here.
  virtual std::optional<std::string> own_declaration(const ColumnFacts& column) = 0;
  /// What DEFAULT takes for a value, given as its digits, as "true" or "false", for bytes in hexadecimal, and
  /// otherwise as text. `kind` is Text for all that is written in quotes, except for a TimestampTz.
  virtual std::string literal(Kind kind, const std::string& value);
  /// Whether a column of that declaration takes its default only in parentheses.
  virtual bool wraps_default(const std::string& /*declaration*/) const { return false; }
  /// Nothing where such a column can't. `is_whole_key` is whether it alone is the primary key.
  virtual std::optional<Numbering> numbering(const Identity& identity, const std::string& declaration,
                                             bool is_whole_key) = 0;
  /// Comes straight after the table is created. Rows that are loaded later may move the number on.
  virtual void set_next(const Table& table, const std::string& column, std::int64_t next) = 0;

  // These three come after the rows.
  /// Only for Early::Nothing.
  virtual void add_primary_key(const Table& table, const TextList& columns);
  /// Its name is only a wish. Gives false if this database can't index those columns.
  virtual bool add_index(const Table& table, const IndexFacts& index) = 0;
  /// Throws by check_parents() if a row breaks one. Gives the places of those that this database can't have.
  virtual std::vector<std::size_t> add_references(std::span<const Reference> references) = 0;

  // These three let rows into an existing table before the rows that they refer to.
  /// The child's rows come next, and `keys` are not to be checked until check_waived().
  virtual void waive(const Table& child, std::span<const ForeignKey> keys) = 0;
  /// The child's rows are in, so what waive() did to other keys than its own can end.
  virtual void enforce() {}
  /// Comes before the commit, and after enforce(). Throws by check_parents(), and leaves the keys as they
  /// were.
  virtual void check_waived() = 0;
};

/// The columns as CREATE INDEX lists them.
std::string index_columns(const IndexFacts& index);

}  // namespace weir::tables
