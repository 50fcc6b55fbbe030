// What the transforms that evaluate expressions share.
#pragma once

#include <weir/description.hpp>

#include "expressions/expression.hpp"

namespace weir::rows {

using expressions::Expression;
using expressions::Mask;

expressions::Scope scope_of(const Schema& schema, Services services);

/// Checks an option that gives an expression for each name.
void check_named_expressions(const Options& options, const char* option, Services services);

/// Gives what `body` gives, and blames one entry of a map option for an error in it.
template <class Body>
decltype(auto) for_entry(const std::string& option, const std::string& name, Body body) {
  return for_option(option + "." + name, body);
}

/// Delivers what `judge` makes of the rows from `first` on: of all of them, or of halves where their results
/// would take too much memory at once.
void deliver_in_parts(std::uint32_t first, const Chunk& part, TransformOutput& out,
                      const std::function<Verdicts(const Chunk&)>& judge);

class ExpressionStep : public Transform {
 public:
  Flow process(const Chunk& chunk, TransformOutput& out) final;

 private:
  virtual Verdicts judge(const Chunk& chunk) = 0;
};

}  // namespace weir::rows
