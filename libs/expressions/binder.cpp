#include "expressions/binder.hpp"

#include "expressions/caret.hpp"
#include "expressions/coercion.hpp"
#include "expressions/function.hpp"
#include "expressions/numbers.hpp"
#include "expressions/operators.hpp"

namespace weir::expressions {
namespace {

NodePtr number(const std::string& text) {
  if (NodePtr value = number_literal(text)) return value;
  throw mistake("no type holds the number " + quote(text) + " exactly");
}

NodePtr structure(const Syntax& syntax, const Nodes& args) {
  std::vector<std::string> names;
  Nodes values;
  for (std::size_t i = 0; i < args.size(); i += 2) {
    names.push_back(syntax.args[i].text);
    values.push_back(args[i + 1]);
  }
  return struct_of(names, std::move(values));
}

NodePtr between(const Nodes& args) {
  return sharing(args[0], [&](const NodePtr& value) {
    return all_of({comparison(">=", value, args[1]), comparison("<=", value, args[2])});
  });
}

NodePtr case_of(const Nodes& args) {
  return sharing(args[0], [&](const NodePtr& subject) {
    Nodes cases(args.begin() + 1, args.end());
    for (std::size_t i = 0; i + 1 < cases.size(); i += 2) cases[i] = comparison("=", subject, cases[i]);
    return first_true(std::move(cases));
  });
}

/// `a.b.c` as one name, or nothing if it starts with anything but a name that is no column.
std::optional<std::string> dotted_name(const Syntax& syntax, const Schema& schema) {
  if (syntax.form == Form::Name && !find_field(schema, syntax.text)) return syntax.text;
  if (syntax.form != Form::Field) return std::nullopt;
  const auto start = dotted_name(syntax.args.front(), schema);
  return start ? std::optional(*start + "." + syntax.text) : std::nullopt;
}

class Binder {
 public:
  Binder(std::string_view text, const Scope& scope) : text_(text), scope_(scope) {}

  NodePtr bind(const Syntax& syntax) {
    if (NodePtr column = dotted_column(syntax)) return column;
    Nodes args;
    args.reserve(syntax.args.size());
    for (const auto& arg : syntax.args) args.push_back(bind(arg));
    NodePtr node = located(syntax, std::move(args));
    if (syntax.form == Form::Call && node->constant()) folded_bytes_ += weight(*node->constant(), {0, 1});
    return node;
  }

 private:
  NodePtr dotted_column(const Syntax& syntax) const {
    const auto name = syntax.form == Form::Field ? dotted_name(syntax, scope_.schema) : std::nullopt;
    const auto index = name ? find_field(scope_.schema, *name) : std::nullopt;
    return index ? column_at(scope_.schema, *index) : nullptr;
  }

  // Kept out of bind(), so that its large frame is no part of the recursion.
  [[gnu::noinline]] NodePtr located(const Syntax& syntax, Nodes args) const {
    try {
      NodePtr node = build(syntax, std::move(args));
      node->locate(syntax.at);
      return node;
    } catch (Error& error) {
      throw pointing(std::move(error), text_, syntax.at);
    }
  }

  NodePtr build(const Syntax& syntax, Nodes args) const {
    switch (syntax.form) {
      case Form::Null:
        return null_of(Type::untyped());
      case Form::Bool:
        return constant_of<Bool>(syntax.text == "true");
      case Form::Number:
        return number(syntax.text);
      case Form::Text:
        return constant_of<Text>(syntax.text);
      case Form::Name:
        return named(syntax);
      case Form::Field:
        return field_of(args[0], syntax.text);
      case Form::Subscript:
        return subscript(args[0], args[1]);
      case Form::List:
        return list_of(std::move(args));
      case Form::Struct:
        return structure(syntax, args);
      case Form::Cast:
        return cast(args[0], syntax.type);
      case Form::TryCast:
        return try_cast(args[0], syntax.type);
      case Form::Arithmetic:
        return arithmetic(syntax.text.front(), args[0], args[1]);
      case Form::Comparison:
        return comparison(syntax.text, args[0], args[1]);
      case Form::Distinct:
        return is_distinct(args[0], args[1]);
      case Form::And:
        return all_of(std::move(args));
      case Form::Or:
        return any_of(std::move(args));
      case Form::Not:
        return negation(args[0]);
      case Form::In:
        return is_in(args[0], {args.begin() + 1, args.end()});
      case Form::Between:
        return between(args);
      case Form::Case:
        return first_true(std::move(args));
      case Form::CaseOf:
        return case_of(args);
      case Form::Call:
        return call(syntax.text, std::move(args), scope_.now, folding());
      case Form::Aggregate:
        break;  // Its step has put a column in its place.
    }
    throw bug("a form of expression is not bound");
  }

  /// Constants are kept for the whole run, and a short call such as repeat() can make a large one.
  Folding folding() const {
    constexpr std::size_t most_bytes = std::size_t{32} << 20;
    return folded_bytes_ < most_bytes ? Folding::On : Folding::Off;
  }

  NodePtr named(const Syntax& syntax) const {
    const std::string& name = syntax.text;
    if (const auto index = find_field(scope_.schema, name)) return column_at(scope_.schema, *index);
    if (equal_ignoring_case(name, "current_timestamp")) return call("now", {}, scope_.now);
    if (equal_ignoring_case(name, "current_date")) return call("today", {}, scope_.now);
    std::string hint = suggest(name, names_of(scope_.schema));
    const bool is_quoted = text_[syntax.at] == '"';
    if (is_quoted) hint += "\ndouble quotes are for names: text goes in single quotes";
    const auto is_cut_short = [&](const Field& field) {
      return field.name.find(name) != std::string::npos &&
             field.name.find_first_of(" -./") != std::string::npos;
    };
    if (!is_quoted && std::ranges::any_of(scope_.schema, is_cut_short))
      hint += "\na name with a space or a sign in it goes in double quotes";
    throw mistake("there is no column " + quote(name)).with_hint(hint);
  }

  std::string_view text_;
  const Scope& scope_;
  std::size_t folded_bytes_ = 0;
};

}  // namespace

NodePtr bind_syntax(const Syntax& syntax, std::string_view text, const Scope& scope) {
  return Binder(text, scope).bind(syntax);
}

}  // namespace weir::expressions
