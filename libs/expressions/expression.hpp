// SQL expressions, evaluated a column at a time. docs/expressions.md describes the language.
//
//     text --parser--> Syntax --binder, given a schema--> Nodes --evaluate, given a chunk--> a column
#pragma once

#include <weir/need.hpp>
#include <weir/options.hpp>

#include "chunks/bad_rows.hpp"
#include "expressions/node.hpp"
#include "expressions/syntax.hpp"

namespace weir::expressions {

/// What an expression may refer to, besides functions.
struct Scope {
  const Schema& schema;
  Options params;
  std::int64_t now = 0;  // The value of now(), in microseconds since 1970.
};

/// Throws the mistakes that can be found without a schema.
void check_syntax(std::string_view text, const Options& params);

/// One thread may use it at a time.
class Expression {
 public:
  /// These throw a mistake that points into the text.
  Expression(std::string text, const Scope& scope);
  /// A part of what parse() has made of `text`.
  Expression(std::string text, const Syntax& part, const Scope& scope);
  static Expression condition(std::string text, const Scope& scope);

  const std::string& text() const { return text_; }
  const Type& type() const { return root_->type(); }

  /// Raises the needs of just those columns and fields that the expression reads.
  void raise(Needs& needs, Use use) const { root_->raise(needs, use, {}); }

  /// A value for each row, arbitrary where `live` leaves the row out. A live row that can't be computed is
  /// null, and is appended to `bad` in row order. Throws TooLarge, but never for a chunk of one row.
  Column evaluate(const Chunk& chunk, const Mask& live, std::vector<Refusal>& bad);

 private:
  std::string text_;
  NodePtr root_;
};

}  // namespace weir::expressions
