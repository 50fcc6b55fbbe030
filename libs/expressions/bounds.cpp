#include "expressions/bounds.hpp"

#include <weir/builder.hpp>

#include "convert/convert.hpp"
#include "expressions/parser.hpp"

namespace weir::expressions {
namespace {

/// The literal as a value of `type`, where that is just what a comparison would make of it.
std::optional<Column> literal_as(const Syntax& literal, const Type& type) {
  if (literal.form == Form::Cast && literal.type == type && literal.args[0].form == Form::Text)
    return literal_as(literal.args[0], type);
  const Kind kind = type.kind();
  const bool is_number = kind == Kind::Int || kind == Kind::Float || kind == Kind::Decimal;
  const bool is_time = kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz;
  const bool is_plain_text = kind == Kind::Text && type.native_name().empty() && !type.is_untyped();
  // A number with an exponent is a float, which only a float is compared with exactly.
  const bool is_rounded = kind != Kind::Float && literal.text.find_first_of("eE") != std::string::npos;
  const bool fits = literal.form == Form::Number ? is_number && !is_rounded
                                                 : literal.form == Form::Text && (is_time || is_plain_text);
  if (!fits) return std::nullopt;
  Builder text(Kind::Text);
  text.append<Text>(literal.text);
  std::vector<Misfit> misfits;
  Column value = convert(text.finish(), type, misfits);
  return misfits.empty() ? std::optional(std::move(value)) : std::nullopt;
}

class BoundsFinder {
 public:
  explicit BoundsFinder(const Schema& schema)
      : schema_(schema), least_(schema.size()), greatest_(schema.size()) {}

  void add(const Syntax& condition) {
    const std::vector<Syntax>& args = condition.args;
    if (condition.form == Form::And) {
      for (const Syntax& part : args) add(part);
    } else if (condition.form == Form::Between) {
      bound(least_, args[0], args[1]);
      bound(greatest_, args[0], args[2]);
    } else if (condition.form == Form::Comparison) {
      const std::string& op = condition.text;
      const bool is_equality = op == "=" || op == "==";
      if (is_equality || op == "<" || op == "<=") add_order(args[0], args[1]);
      if (is_equality || op == ">" || op == ">=") add_order(args[1], args[0]);
    }
  }

  std::optional<Chunk> finish() const {
    if (!has_found_) return std::nullopt;
    Chunk bounds{2, {}};
    for (std::size_t i = 0; i < schema_.size(); ++i) {
      Builder column(schema_[i].type);
      if (const auto& least = least_[i]) column.append_from(*least, 0);
      column.pad_to(1);
      if (const auto& greatest = greatest_[i]) column.append_from(*greatest, 0);
      column.pad_to(2);
      bounds.columns.push_back(column.finish());
    }
    return bounds;
  }

 private:
  using Limits = std::vector<std::optional<Column>>;

  void add_order(const Syntax& lower, const Syntax& upper) {
    bound(greatest_, lower, upper);
    bound(least_, upper, lower);
  }

  void bound(Limits& limits, const Syntax& name, const Syntax& literal) {
    const auto field = std::ranges::find(schema_, name.text, &Field::name);
    if (name.form != Form::Name || field == schema_.end()) return;
    std::optional<Column> value = literal_as(literal, field->type);
    if (!value) return;
    limits[field - schema_.begin()] = std::move(value);
    has_found_ = true;
  }

  const Schema& schema_;
  Limits least_;
  Limits greatest_;
  bool has_found_ = false;
};

}  // namespace

std::optional<Chunk> bounds_of(Expression& condition, const Scope& scope) {
  Chunk nulls{1, {}};
  for (const Field& field : scope.schema) nulls.columns.push_back(Column::nulls(field.type, 1));
  std::vector<Refusal> bad;
  condition.evaluate(nulls, Mask(1, true), bad);
  if (!bad.empty()) return std::nullopt;

  BoundsFinder finder(scope.schema);
  finder.add(parse(condition.text(), scope.params));
  return finder.finish();
}

}  // namespace weir::expressions
