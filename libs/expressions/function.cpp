#include "expressions/function.hpp"

#include <fmt/core.h>

#include "expressions/coercion.hpp"
#include "expressions/exact_values.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/numbers.hpp"
#include "expressions/signature.hpp"

namespace weir::expressions {

class CallNode : public Node {
 public:
  CallNode(Kernel kernel, Call call)
      : Node(std::move(call.result), std::move(call.args)), kernel_(kernel), takes_nulls_(call.takes_nulls) {}

  Column evaluate(const Frame& frame) override {
    Mask wanted = frame.live;
    in_.columns_.clear();
    Frame inner = frame;
    for (const auto& arg : args()) {
      const bool is_computed = !arg->args().empty();
      if (is_computed && inner.held > max_value_bytes) return give_up(inner);
      const Column& values = in_.columns_.emplace_back(arg->evaluate(inner));
      if (is_computed) inner.held += weight(values, {0, values.size()});
      if (!takes_nulls_) wanted &= frame.valid_in(values);
    }
    Builder out(type());
    out.reserve(frame.rows);
    for (const auto row : wanted.rows()) {
      out.pad_to(row);
      compute(frame, row, out);
    }
    out.pad_to(frame.rows);
    in_.columns_.clear();
    return out.finish();
  }

 private:
  Column give_up(const Frame& frame) {
    in_.columns_.clear();
    frame.check_size(frame.held);
    fail(frame, 0, bad_row("the values computed for this would be larger than 256 MiB together"));
    return Column::nulls(type(), 1);
  }

  void compute(const Frame& frame, std::size_t row, Builder& out) {
    in_.row_ = row;
    const std::size_t before = out.memory();
    try {
      kernel_(in_, out);
      check_value_size(out.memory() - before);
    } catch (Error& error) {
      if (error.fault != Fault::BadRow) throw;
      out.truncate(row);
      fail(frame, row, std::move(error));
    }
    frame.check_size(out.memory());
  }

  Kernel kernel_;
  bool takes_nulls_;
  Arguments in_;
};

namespace {

constexpr std::array all_families = {&choice_functions, &text_functions,    &pattern_functions,
                                     &number_functions, &time_functions,    &json_functions,
                                     &list_functions,   &cleaning_functions};

constexpr std::array<std::string_view, 8> aggregates = {"sum", "count", "avg",  "min",
                                                        "max", "first", "last", "list"};

bool accepts(std::string_view kinds, const Type& type) {
  const Meaning meaning = meaning_of(type);
  const auto names = alternatives(kinds);
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    return name == "any" || name == kind_names[static_cast<std::size_t>(type.kind())] ||
           (name == "number" && meaning == Meaning::Number) || (name == "time" && meaning == Meaning::Moment);
  });
}

/// The type that a null or constant text takes, as an argument of these kinds.
Type default_type(std::string_view kinds) {
  const std::string_view first = alternatives(kinds).front();
  if (first == "number") return Kind::Int;
  if (first == "time") return Kind::Timestamp;
  return first == "list" ? Type::list(Type::untyped()) : Type::parse(first);
}

NodePtr fitted(NodePtr arg, const Parameter& parameter, const Signature& signature) {
  const std::string_view kinds = parameter.kinds;
  if (kinds == "any") return arg;
  if (kinds == "json") return cast(std::move(arg), Kind::Json);
  if (arg->type().is_untyped() || !accepts(kinds, arg->type())) arg = adapted(arg, default_type(kinds));
  if (accepts(kinds, arg->type())) return arg;
  if (kinds == "float" && meaning_of(arg->type()) == Meaning::Number) return approximated(std::move(arg));
  const bool is_whole_decimal = arg->kind() == Kind::Decimal && arg->type().scale() == 0;
  if (kinds == "int" && (is_whole_decimal || is_long_number(arg->type()))) return cast(arg, Kind::Int);
  throw mistake(fmt::format("{}() takes {} for \"{}\", not {}", signature.names.front(), kinds,
                            parameter.name, arg->type().to_string()))
      .with_hint("it is " + signature.to_string() + "\ncast(x as type) converts a value");
}

Type declared_result(std::string_view result, const Nodes& args) {
  const std::string_view kind = result.substr(0, result.find('<'));
  const bool is_type =
      result != "list" && std::find(kind_names.begin(), kind_names.end(), kind) != kind_names.end();
  return is_type ? Type::parse(result) : args.front()->type().having_lost(Lost::Nothing);
}

}  // namespace

void check_value_size(std::size_t bytes) {
  if (bytes > max_value_bytes) throw bad_row("the result would be larger than 256 MiB");
}

std::span<const Family* const> families() { return all_families; }

bool is_aggregate(std::string_view name) { return std::ranges::find(aggregates, name) != aggregates.end(); }

const Function& find_function(std::string_view name) {
  std::vector<std::string> known;
  for (const Family* family : families()) {
    for (const auto& function : family->functions) {
      for (const auto candidate : names_in(function.signature)) {
        if (candidate == name) return function;
        known.emplace_back(candidate);
      }
    }
  }
  throw mistake("there is no function " + quote(name))
      .with_hint(is_aggregate(name)
                     ? "an expression sees one row: use least(), greatest() or list_sum() within it, and "
                       "the \"aggregate\" transform across rows"
                     : suggest(name, known));
}

void check_argument_count(const Function& function, std::size_t count) {
  const Signature signature(function.signature);
  const auto& all = signature.parameters;
  const bool too_few = count < all.size() && !all[count].optional;
  const bool too_many = count > all.size() && (all.empty() || !all.back().repeats);
  if (!too_few && !too_many) return;
  throw mistake(
      fmt::format("{}() is given too {} arguments", signature.names.front(), too_few ? "few" : "many"))
      .with_hint("it is " + signature.to_string());
}

NodePtr call(std::string_view name, Nodes args, std::int64_t now, Folding folding) {
  const Function& function = find_function(name);
  const Signature signature(function.signature);
  for (std::size_t i = 0; i < args.size(); ++i) {
    const std::size_t parameter = std::min(i, signature.parameters.size() - 1);  // The last may repeat.
    args[i] = fitted(args[i], signature.parameters[parameter], signature);
  }
  Type result = declared_result(signature.result, args);
  Call checked{signature.names.front(), std::move(args), std::move(result), now};
  try {
    if (function.prepare) function.prepare(checked);
  } catch (Error& error) {
    error.fault = Fault::Mistake;
    throw;
  }
  if (checked.instead) return checked.instead;
  NodePtr node = std::make_shared<CallNode>(function.kernel, std::move(checked));
  return folding == Folding::On ? folded(std::move(node)) : node;
}

NodePtr row_by_row(Kernel kernel, Type result, Nodes args) {
  return folded(std::make_shared<CallNode>(kernel, Call{{}, std::move(args), std::move(result)}));
}

}  // namespace weir::expressions
