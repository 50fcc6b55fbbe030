#include "expressions/expression.hpp"

#include "expressions/binder.hpp"
#include "expressions/caret.hpp"
#include "expressions/coercion.hpp"
#include "expressions/parser.hpp"

namespace weir::expressions {

void check_syntax(std::string_view text, const Options& params) { parse(text, params); }

Expression::Expression(std::string text, const Scope& scope)
    : text_(std::move(text)), root_(bind_syntax(parse(text_, scope.params), text_, scope)) {}

Expression::Expression(std::string text, const Syntax& part, const Scope& scope)
    : text_(std::move(text)), root_(bind_syntax(part, text_, scope)) {}

Expression Expression::condition(std::string text, const Scope& scope) {
  Expression expression(std::move(text), scope);
  const std::size_t at = expression.root_->at();
  try {
    expression.root_ = as_condition(expression.root_);
  } catch (Error& error) {
    throw pointing(std::move(error), expression.text_, at);
  }
  expression.root_->locate(at);
  return expression;
}

Column Expression::evaluate(const Chunk& chunk, const Mask& live, std::vector<Refusal>& bad) {
  std::vector<Failure> failures;
  const Frame frame{chunk, chunk.rows, live, failures};
  Column result = frame.spread(root_->evaluate(frame));
  if (failures.empty()) return result;

  // A row may fail again further up, as a result of its first failure.
  std::stable_sort(failures.begin(), failures.end(),
                   [](const auto& a, const auto& b) { return a.row < b.row; });
  Mask failed(chunk.rows, false);
  for (auto& [row, at, why] : failures) {
    if (!failed[row]) bad.push_back({row, pointing(std::move(why), text_, at)});
    failed.set(row);
  }
  return result.with_nulls([&](std::size_t row) { return failed[row]; });
}

}  // namespace weir::expressions
