// What is known of the table that a stream is, beyond its columns' names and types; see abi/tables.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weir {

/// A column that numbers the rows.
struct Identity {
  std::optional<std::int64_t> next;  // Nothing where a new row simply gets the greatest number and one.
  std::int64_t step = 1;
  bool is_always_generated = false;
};

struct ColumnFacts {
  std::string name;
  std::string first_name;  // Before it was renamed. Empty if it wasn't.
  bool is_not_null = false;
  std::string declaration;                   // Its type in the SQL of TableFacts::product, or empty.
  std::vector<std::string> labels;           // Where that is an enumeration.
  std::optional<std::string> default_value;  // A constant, as plain text and not as SQL.
  std::optional<Identity> identity;
  bool is_sometimes_absent = false;  // Some of its nulls stand for a key that the record lacks.
};

struct IndexFacts {
  std::string name;  // May be empty.
  bool is_unique = false;
  std::vector<std::string> columns;
  std::vector<bool> is_descending;  // For each column, or empty.
  bool is_constraint = false;       // A unique key that its table declares.
};

/// A foreign key.
struct ReferenceFacts {
  std::string name;  // May be empty.
  std::vector<std::string> columns;
  std::string parent;                       // Its TableFacts::name.
  std::vector<std::string> parent_columns;  // By their first names.
  // CASCADE, RESTRICT, SET NULL, SET DEFAULT or empty.
  std::string on_delete;
  std::string on_update;
  bool is_deferred = false;
};

struct TableFacts {
  // The host sets these three.
  std::string name;    // That of the output which the stream comes from.
  std::string group;   // A reference is to a table with the same.
  std::string schema;  // Where `name` is a schema's, a dot and the table's own.

  std::string product;  // The kind of database that has held the rows to their keys, if any: "PostgreSQL".
  /// Where records were taken apart into tables: the name of the one that has a row for each record. Its
  /// primary key starts that of the others.
  std::string root;
  std::vector<std::string> primary_key;
  std::vector<IndexFacts> indexes;  // Unique keys too.
  std::vector<ReferenceFacts> references;
  std::vector<ColumnFacts> columns;  // Those of which anything is known.
};

}  // namespace weir
