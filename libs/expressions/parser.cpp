#include "expressions/parser.hpp"

#include "expressions/function.hpp"
#include "expressions/literals.hpp"

namespace weir::expressions {
namespace {

// Parsing, binding and evaluating all recurse, and these keep them within a small stack.
constexpr int max_nesting = 200;
constexpr int max_height = 1000;

/// How tightly an operator binds.
enum class Level : std::uint8_t { None, Or, And, Not, Comparison, Join, Sum, Product, Sign };

constexpr std::array<std::pair<std::string_view, Level>, 23> infix_operators = {{
    {"or", Level::Or},
    {"and", Level::And},
    {"=", Level::Comparison},
    {"==", Level::Comparison},
    {"<>", Level::Comparison},
    {"!=", Level::Comparison},
    {"<", Level::Comparison},
    {"<=", Level::Comparison},
    {">", Level::Comparison},
    {">=", Level::Comparison},
    {"is", Level::Comparison},
    {"not", Level::Comparison},
    {"in", Level::Comparison},
    {"between", Level::Comparison},
    {"like", Level::Comparison},
    {"ilike", Level::Comparison},
    {"regexp", Level::Comparison},
    {"||", Level::Join},
    {"+", Level::Sum},
    {"-", Level::Sum},
    {"*", Level::Product},
    {"/", Level::Product},
    {"%", Level::Product},
}};

constexpr std::array<std::string_view, 9> reserved_words = {"and",  "or",   "is",   "in", "between",
                                                            "when", "then", "else", "as"};

std::string lower_case(std::string text) {
  for (char& c : text) c = ascii_lower(c);
  return text;
}

class Parser {
 public:
  Parser(std::string_view text, const Options& params, Sight sight)
      : in_(text), params_(params), sight_(sight) {}

  Syntax whole() {
    Syntax syntax = expression();
    if (in_.peek().kind == Lexeme::End) return syntax;
    const bool follows_word = in_.peek().kind == Lexeme::Word;
    in_.unexpected("an operator or the end",
                   follows_word ? "a name with a space in it goes in double quotes" : "");
  }

 private:
  void adopt(Syntax& parent, Syntax child) {
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.height > max_height) {
      in_.fail(mistake("more than 1000 operators are chained").with_hint("derive it in several columns"),
               parent.at);
    }
    parent.args.push_back(std::move(child));
  }

  template <class... Args>
  Syntax make(Form form, std::size_t at, std::string text, Args... args) {
    Syntax syntax{form, at, std::move(text)};
    (adopt(syntax, std::move(args)), ...);
    return syntax;
  }

  Syntax negated_if(bool negated, Syntax syntax) {
    const std::size_t at = syntax.at;
    return negated ? make(Form::Not, at, {}, std::move(syntax)) : std::move(syntax);
  }

  Level next_level() const {
    for (const auto& [word, level] : infix_operators) {
      if (in_.sees(word)) return level;
    }
    return Level::None;
  }

  /// Reads on as long as the operators bind more tightly than `above`.
  Syntax expression(Level above = Level::None) {
    ++nesting_;
    if (nesting_ > max_nesting)
      in_.fail(mistake("the expression nests deeper than 200 levels"), in_.peek().at);
    Syntax left = prefix();
    for (Level level = next_level(); level > above; level = next_level()) {
      left = level == Level::Comparison ? predicate(std::move(left)) : infix(std::move(left), level);
    }
    --nesting_;
    return left;
  }

  Syntax prefix() {
    const std::size_t at = in_.peek().at;
    if (in_.take("not")) return make(Form::Not, at, {}, expression(Level::Not));
    if (!in_.sees("-") && !in_.sees("+")) return postfix(primary());
    const std::string sign = in_.next().text == "-" ? "-" : "";
    // The sign is part of a number, since the least int has no positive counterpart.
    if (in_.peek().kind == Lexeme::Number && !in_.sees("::", 1))
      return {Form::Number, at, sign + in_.next().text};
    return make(Form::Arithmetic, at, "*", expression(Level::Sign), Syntax{Form::Number, at, sign + "1"});
  }

  Syntax infix(Syntax left, Level level) {
    const auto& [kind, symbol, at] = in_.next();
    if (level == Level::Or || level == Level::And) {
      const Form form = level == Level::Or ? Form::Or : Form::And;
      if (left.form != form) left = make(form, at, {}, std::move(left));
      adopt(left, expression(level));
      return left;
    }
    if (level == Level::Join) {
      if (left.form != Form::Call || left.text != "concat_strict")
        left = make(Form::Call, at, "concat_strict", std::move(left));
      adopt(left, expression(level));
      return left;
    }
    if (level == Level::Sum && sees_interval(in_)) {
      auto [count, unit] = read_interval(in_, params_);
      count = make(Form::Arithmetic, at, symbol, Syntax{Form::Number, at, "0"}, std::move(count));
      return make(Form::Call, at, "date_add", std::move(unit), std::move(count), std::move(left));
    }
    return make(Form::Arithmetic, at, symbol, std::move(left), expression(level));
  }

  Syntax operand() { return expression(Level::Comparison); }

  Syntax predicate(Syntax left) {
    const std::size_t at = in_.peek().at;
    if (in_.peek().kind == Lexeme::Symbol) {
      const std::string& symbol = in_.next().text;
      return make(Form::Comparison, at, symbol, std::move(left), operand());
    }
    if (in_.take("is")) return identity(std::move(left), at);
    const bool negated = in_.take("not");
    if (in_.take("in")) return negated_if(negated, membership(std::move(left), at));
    if (in_.take("between")) {
      Syntax low = operand();
      in_.expect("and");
      return negated_if(negated, make(Form::Between, at, {}, std::move(left), std::move(low), operand()));
    }
    return negated_if(negated, pattern_match(std::move(left), at));
  }

  Syntax identity(Syntax left, std::size_t at) {
    const bool negated = in_.take("not");
    if (in_.take("distinct")) {
      in_.expect("from");
      return negated_if(negated, make(Form::Distinct, at, {}, std::move(left), operand()));
    }
    if (!in_.sees("null") && !in_.sees("true") && !in_.sees("false")) {
      in_.unexpected("null, true, false or \"distinct from\"");
    }
    return negated_if(!negated, make(Form::Distinct, at, {}, std::move(left), word()));
  }

  Syntax membership(Syntax left, std::size_t at) {
    Syntax test = make(Form::In, at, {}, std::move(left));
    if (in_.take("(")) {
      items(test, ")");
    } else {
      adopt(test, operand());
    }
    // A lone list, such as a parameter, stands for its elements.
    if (test.args.size() == 2 && test.args.back().form == Form::List) {
      std::vector<Syntax> elements = std::move(test.args.back().args);
      test.args.pop_back();
      for (auto& element : elements) adopt(test, std::move(element));
    }
    return test;
  }

  Syntax pattern_match(Syntax left, std::size_t at) {
    if (in_.take("regexp")) return make(Form::Call, at, "regexp_matches", std::move(left), operand());
    if (!in_.sees("like") && !in_.sees("ilike")) {
      in_.unexpected("in, between, like, ilike or regexp", in_.sees("null") ? "write \"is not null\"" : "");
    }
    std::string name = lower_case(in_.next().text);
    Syntax test = make(Form::Call, at, std::move(name), std::move(left), operand());
    if (in_.take("escape")) adopt(test, operand());
    return test;
  }

  Syntax postfix(Syntax value) {
    while (true) {
      const std::size_t at = in_.peek().at;
      if (in_.take(".")) {
        const Token& field = name("a field's name");
        value = make(Form::Field, field.at, field.text, std::move(value));
      } else if (in_.take("[")) {
        value = make(Form::Subscript, at, {}, std::move(value), expression());
        in_.expect("]");
      } else if (in_.take("::")) {
        value = make(Form::Cast, at, {}, std::move(value));
        value.type = read_type(in_);
      } else if (in_.sees("->") || in_.sees("->>")) {
        const char* function = in_.next().text == "->" ? "json_extract" : "json_extract_text";
        value = make(Form::Call, at, function, std::move(value), path());
      } else {
        return value;
      }
    }
  }

  Syntax path() {
    if (in_.sees(":")) return read_parameter(in_, params_);
    const std::size_t at = in_.peek().at;
    if (in_.peek().kind == Lexeme::Text) return {Form::Text, at, in_.next().text};
    if (in_.peek().kind != Lexeme::Number) in_.unexpected("a key or path in single quotes, or an index");
    return {Form::Text, at, "$[" + in_.next().text + "]"};
  }

  const Token& name(const char* wanted) {
    const Lexeme kind = in_.peek().kind;
    if (kind != Lexeme::Word && kind != Lexeme::QuotedName && kind != Lexeme::Text) in_.unexpected(wanted);
    return in_.next();
  }

  Syntax primary() {
    const auto& [kind, text, at] = in_.peek();
    if (kind == Lexeme::Number) return {Form::Number, at, in_.next().text};
    if (kind == Lexeme::Text) return {Form::Text, at, in_.next().text};
    if (kind == Lexeme::QuotedName) return {Form::Name, at, in_.next().text};
    if (kind == Lexeme::Word) return word();
    if (in_.sees(":")) return read_parameter(in_, params_);
    if (in_.take("{")) return structure(at);
    if (in_.take("[")) {
      Syntax list{Form::List, at};
      items(list, "]");
      return list;
    }
    if (!in_.take("(")) in_.unexpected("a value");
    Syntax inner = expression();
    in_.expect(")");
    return inner;
  }

  Syntax word() {
    for (const auto reserved : reserved_words) {
      if (in_.sees(reserved)) in_.unexpected("a value", "a column of this name goes in double quotes");
    }
    if (sees_interval(in_))
      in_.unexpected("a value", "an interval can only be added to a time, or taken from one");
    const auto& [kind, text, at] = in_.next();
    std::string lower = lower_case(text);
    if (lower == "null") return {Form::Null, at};
    if (lower == "true" || lower == "false") return {Form::Bool, at, std::move(lower)};
    if (lower == "case") return choice(at);
    if (in_.take("(")) return call(std::move(lower), at);
    const bool names_time = lower == "date" || lower == "timestamp" || lower == "timestamptz";
    if (names_time && in_.peek().kind == Lexeme::Text) {
      Syntax typed = make(Form::Cast, at, {}, primary());
      typed.type = Type::parse(lower);
      return typed;
    }
    return {Form::Name, at, text};
  }

  void items(Syntax& parent, std::string_view close) {
    for (bool first = true; !in_.take(close); first = false) {
      if (!first && !in_.take(",")) in_.unexpected("a comma or " + quote(close));
      adopt(parent, expression());
    }
  }

  Syntax structure(std::size_t at) {
    Syntax fields{Form::Struct, at};
    while (!in_.take("}")) {
      if (!fields.args.empty()) in_.expect(",");
      const Token& field = name("a field's name");
      in_.expect(":");
      adopt(fields, {Form::Text, field.at, field.text});
      adopt(fields, expression());
    }
    return fields;
  }

  Syntax choice(std::size_t at) {
    Syntax cases = in_.sees("when") ? Syntax{Form::Case, at} : make(Form::CaseOf, at, {}, expression());
    in_.expect("when");
    do {
      adopt(cases, expression());
      in_.expect("then");
      adopt(cases, expression());
    } while (in_.take("when"));
    adopt(cases, in_.take("else") ? expression() : Syntax{Form::Null, at});
    in_.expect("end");
    return cases;
  }

  Syntax cast(std::string_view keyword, std::size_t at) {
    Syntax syntax = make(keyword == "cast" ? Form::Cast : Form::TryCast, at, {}, expression());
    in_.expect("as");
    syntax.type = read_type(in_);
    in_.expect(")");
    return syntax;
  }

  Syntax call(std::string function, std::size_t at) {
    if (function == "cast" || function == "try_cast") return cast(function, at);
    if (sight_ == Sight::Groups && is_aggregate(function)) return aggregate(std::move(function), at);
    if (function == "extract") return extract(at);
    if (function == "position") return position(at);
    Syntax syntax{Form::Call, at, std::move(function)};
    const Function& found = *in_.blaming(at, [&] { return &find_function(syntax.text); });
    while (!in_.take(")")) {
      if (!syntax.args.empty()) skip_separator(syntax);
      adopt(syntax, expression());
    }
    in_.blaming(at, [&] { check_argument_count(found, syntax.args.size()); });
    return syntax;
  }

  Syntax aggregate(std::string function, std::size_t at) {
    const bool counts_rows = function == "count" && in_.take("*");
    if (function == "count" && !counts_rows && in_.take("distinct")) function += " distinct";
    sight_ = Sight::Row;
    Syntax argument = counts_rows ? Syntax{Form::Bool, at, "true"} : expression();
    sight_ = Sight::Groups;
    in_.expect(")");
    return make(Form::Aggregate, at, std::move(function), std::move(argument));
  }

  void skip_separator(const Syntax& so_far) {
    const char* keyword = so_far.args.size() == 1 ? "from" : "for";
    if (so_far.text == "substring" && in_.take(keyword)) return;
    if (!in_.take(",")) in_.unexpected("a comma or \")\"");
  }

  Syntax extract(std::size_t at) {
    const Token& unit = name("a unit, such as year");
    in_.expect("from");
    Syntax syntax = make(Form::Call, at, "date_part", Syntax{Form::Text, unit.at, unit.text}, expression());
    in_.expect(")");
    return syntax;
  }

  Syntax position(std::size_t at) {
    Syntax part = operand();
    in_.expect("in");
    Syntax syntax = make(Form::Call, at, "instr", expression(), std::move(part));
    in_.expect(")");
    return syntax;
  }

  TokenStream in_;
  const Options& params_;
  Sight sight_;
  int nesting_ = 0;
};

}  // namespace

Syntax parse(std::string_view text, const Options& params, Sight sight) {
  return Parser(text, params, sight).whole();
}

}  // namespace weir::expressions
