// An expression as written, before any column is known.
#pragma once

#include <weir/type.hpp>

namespace weir::expressions {

enum class Form : std::uint8_t {
  Null,
  Bool,    // `text` is true or false.
  Number,  // `text` is as written.
  Text,
  Name,       // `text` names a column.
  Field,      // args[0].text
  Subscript,  // args[0][args[1]]
  List,
  Struct,  // A Text with each field's name, then its value.
  Cast,    // To `type`.
  TryCast,
  Arithmetic,  // `text` is the operator.
  Comparison,  // `text` is the operator.
  Distinct,    // args[0] is distinct from args[1]
  And,         // Any number of operands.
  Or,
  Not,
  In,  // args[0] in (the others)
  Between,
  Case,       // Each condition and its value, then the value for `else`.
  CaseOf,     // A subject, and then as Case, with candidates for conditions.
  Call,       // `text` names a function.
  Aggregate,  // `text` names one of those, or is "count distinct". count(*) counts `true`.
};

struct Syntax {
  Form form;
  std::size_t at;  // The byte of the expression that an error should point at.
  std::string text;
  std::vector<Syntax> args;
  Type type;
  int height = 1;
};

}  // namespace weir::expressions
