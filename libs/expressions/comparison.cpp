// = <> < <= > >=, `is distinct from` and `in`.
#include "expressions/coercion.hpp"
#include "expressions/exact_values.hpp"
#include "expressions/function.hpp"
#include "expressions/numbers.hpp"
#include "expressions/operators.hpp"
#include "expressions/ordering.hpp"
#include "keys/key_set.hpp"
#include "text/number_text.hpp"

namespace weir::expressions {
namespace {

/// The orders for which a comparison is true.
struct Relation {
  static constexpr unsigned less = 1, equal = 2, greater = 4;
  unsigned orders;

  static Relation of(std::string_view symbol) {
    if (symbol == "!=") return {less | greater};
    const auto has = [&](char c, unsigned bit) { return symbol.find(c) == std::string_view::npos ? 0 : bit; };
    return {has('<', less) | has('=', equal) | has('>', greater)};
  }
  bool holds(int order) const { return ((orders >> (order + 1)) & 1U) != 0; }
  bool is_equality() const { return holds(-1) == holds(1); }
  Relation mirrored() const { return {(orders & equal) | (holds(-1) ? greater : 0) | (holds(1) ? less : 0)}; }
};

/// The rows that hold exactly `wanted`. Where that has up to 8 bytes, no branch depends on the data.
Mask rows_equal_to(const Column& column, std::string_view wanted) {
  const std::int32_t* offsets = column.offsets();
  const char* bytes = column.layout().bytes;
  const std::int32_t last_word = offsets[column.size()] - 8;
  const std::size_t head = std::min<std::size_t>(wanted.size(), 8);
  std::uint64_t wanted_word = 0;
  std::uint64_t compared = 0;
  std::copy_n(wanted.data(), head, reinterpret_cast<char*>(&wanted_word));
  std::memset(&compared, 0xFF, head);
  return Mask::where(column.size(), [&](std::size_t row) {
    if (offsets[row] > last_word) return column.get<Text>(row) == wanted;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + offsets[row], sizeof word);
    const auto length = static_cast<std::size_t>(offsets[row + 1] - offsets[row]);
    const bool starts_alike = (((word & compared) ^ wanted_word) | (length ^ wanted.size())) == 0;
    return wanted.size() <= 8 ? starts_alike : starts_alike && column.get<Text>(row) == wanted;
  });
}

/// Its operands are of one type, or are two numbers of which the second is the float, if only one is. With a
/// `meaning`, they are text that is compared by value.
class Comparison : public Node {
 public:
  Comparison(Relation relation, Nodes operands, bool nulls_differ, Meaning meaning = Meaning::Plain)
      : Node(Kind::Bool, std::move(operands)),
        relation_(relation),
        nulls_differ_(nulls_differ),
        meaning_(meaning) {}

  Column evaluate(const Frame& frame) override {
    const Column a = argument(0, frame);
    const Column b = argument(1, frame);
    const Mask both = frame.valid_in(a) & frame.valid_in(b);
    const Mask holds =
        meaning_ == Meaning::Plain ? compare(frame.rows, a, b) : compare_exact(frame, both, a, b);
    if (!nulls_differ_) return holds.as_column(both);
    const Mask only_one = (frame.valid_in(a) | frame.valid_in(b)) - both;
    return ((holds & both) | only_one).as_column(Mask(frame.rows, true));
  }

 private:
  template <class A, class B = A, class Order>
  Mask by(std::size_t rows, const Column& a, const Column& b, Order order_of) const {
    const Operand<A> x(a);
    const Operand<B> y(b);
    const Relation relation = relation_;
    return Mask::where(rows, [=](std::size_t row) { return relation.holds(order_of(x[row], y[row])); });
  }

  Mask compare(std::size_t rows, const Column& a, const Column& b) const {
    const auto plain = [](auto x, auto y) { return order(x, y); };
    if (a.kind() == Kind::Decimal || b.kind() == Kind::Decimal)
      return compare_decimals(rows, as_decimals(a), b);
    if (a.kind() == Kind::Float) return by<Float>(rows, a, b, plain);
    if (b.kind() == Kind::Float) return by<Int, Float>(rows, a, b, plain);
    if (a.kind() == Kind::Date) return by<Date>(rows, a, b, plain);
    if (a.kind() == Kind::Int || is_time(a.kind())) return by<Int>(rows, a, b, plain);
    if (a.type().has_bytes() && relation_.is_equality() && a.size() == rows && b.size() == 1) {
      const Mask equal = rows_equal_to(a, b.get<Text>(0));
      return relation_.holds(0) ? equal : ~equal;
    }
    return Mask::where(rows, [&](std::size_t row) {
      return relation_.holds(order_values(a, row_in(a, row), b, row_in(b, row)));
    });
  }

  /// Text that spells no value equals only itself, and has no order.
  Mask compare_exact(const Frame& frame, const Mask& valid, const Column& a, const Column& b) const {
    Mask holds(frame.rows, false);
    for (const auto row : (valid & frame.live).rows()) {
      const std::string_view x = a.get<Text>(row_in(a, row));
      const std::string_view y = b.get<Text>(row_in(b, row));
      auto found = order_by_value(meaning_, x, y);
      if (!found && relation_.is_equality()) found = x == y ? 0 : 1;
      if (!found) {
        fail(frame, row, misspelt(meaning_, spells(meaning_, x) ? y : x));
      } else if (relation_.holds(*found)) {
        holds.set(row);
      }
    }
    return holds;
  }

  Mask compare_decimals(std::size_t rows, const Column& a, const Column& b) const {
    const int a_scale = a.type().scale();
    const int b_scale = b.type().scale();
    if (b.kind() == Kind::Float) {
      return by<Decimal, Float>(rows, a, b, [=](Int128 x, double y) { return order(x, a_scale, y); });
    }
    const Column other = as_decimals(b);
    if (a_scale == b_scale)
      return by<Decimal>(rows, a, other, [](Int128 x, Int128 y) { return order(x, y); });
    const Int128 factor = power_of_ten(std::abs(a_scale - b_scale));
    const auto coarse_with_fine = [=](Int128 coarse, Int128 fine) {
      Int128 scaled = 0;
      return __builtin_mul_overflow(coarse, factor, &scaled) ? order(coarse, Int128{0}) : order(scaled, fine);
    };
    return by<Decimal>(rows, a, other, [=](Int128 x, Int128 y) {
      return a_scale < b_scale ? coarse_with_fine(x, y) : -coarse_with_fine(y, x);
    });
  }

  Relation relation_;
  bool nulls_differ_;  // As in `is distinct from`, which is never null.
  Meaning meaning_;
};

/// `value in (constants)`, each of the value's own type.
class InSet : public Node {
 public:
  InSet(NodePtr value, const Nodes& constants) : Node(Kind::Bool, {std::move(value)}) {
    for (const auto& member : constants) members_.insert(key_of(*member->constant(), 0));
  }

  Column evaluate(const Frame& frame) override {
    const Column value = argument(0, frame);
    const Mask found = Mask::where(frame.rows, [&](std::size_t row) {
      return frame.live[row] && members_.find(key_of(value, row_in(value, row)));
    });
    return found.as_column(frame.valid_in(value));
  }

 private:
  std::string_view key_of(const Column& column, std::size_t row) {
    key_.clear();
    append_key(key_, column, row);
    return key_.view();
  }

  KeySet members_;
  Buffer key_;
};

bool are_numbers(const NodePtr& a, const NodePtr& b) { return is_number(a->kind()) && is_number(b->kind()); }
bool are_times(const NodePtr& a, const NodePtr& b) { return is_time(a->kind()) && is_time(b->kind()); }

/// A constant in the very type of the values that it is compared with, where that changes no outcome.
NodePtr in_type_of(const NodePtr& other, const NodePtr& value) {
  if (is_exact_text(other->type()) || is_exact_text(value->type())) {
    const auto met = exact_meeting_type(other->type(), value->type());
    return met && is_exact_text(other->type()) ? constant_as(value, other->type()) : nullptr;
  }
  const bool alike = are_numbers(other, value) || are_times(other, value) || other->type() == value->type();
  // Past 15 digits, a decimal and a float can convert to each other without being equal.
  const bool unsure = (value->type().precision() > 15 && other->kind() == Kind::Float) ||
                      (value->kind() == Kind::Float && other->kind() == Kind::Decimal);
  return alike && !unsure ? constant_as(value, other->type()) : nullptr;
}

NodePtr compare_by_value(Relation relation, Nodes operands, bool nulls_differ, Meaning meaning) {
  for (auto& operand : operands) {
    operand = cast(std::move(operand), Kind::Text);
    if (relation.is_equality() || !operand->constant() || is_null_constant(operand)) continue;
    const std::string_view text = operand->constant()->get<Text>(0);
    if (spells(meaning, text)) continue;
    const Error why = misspelt(meaning, text);
    throw mistake(why.message).with_hint(why.hint);
  }
  return folded(std::make_shared<Comparison>(relation, std::move(operands), nulls_differ, meaning));
}

NodePtr compare(Relation relation, NodePtr a, NodePtr b, bool nulls_differ) {
  check_comparable(a->type());
  check_comparable(b->type());
  a = adapted(a, b->type());
  b = adapted(b, a->type());
  if (const auto exact = exact_meeting_type(a->type(), b->type())) {
    return compare_by_value(relation, {a, b}, nulls_differ, meaning_of(*exact));
  }
  if (a->kind() != b->kind() && !are_numbers(a, b) && !are_times(a, b)) {
    throw mistake(a->type().to_string() + " can't be compared with " + b->type().to_string())
        .with_hint("text goes in single quotes, and cast(x as type) converts a value");
  }
  const auto mirror = [&] {
    std::swap(a, b);
    relation = relation.mirrored();
  };
  if (a->constant()) mirror();
  if (NodePtr same = in_type_of(a, b)) b = same;
  if (a->kind() == Kind::Float && b->kind() != Kind::Float) mirror();
  Nodes operands{a, b};
  if (!are_numbers(a, b)) unify(operands);
  return folded(std::make_shared<Comparison>(relation, std::move(operands), nulls_differ));
}

}  // namespace

NodePtr comparison(std::string_view symbol, NodePtr a, NodePtr b) {
  return compare(Relation::of(symbol), std::move(a), std::move(b), false);
}

NodePtr is_distinct(NodePtr a, NodePtr b) {
  if (is_null_constant(b)) return is_not_null(std::move(a));
  return compare(Relation::of("<>"), std::move(a), std::move(b), true);
}

NodePtr is_in(NodePtr value, const Nodes& candidates) {
  if (candidates.size() == 1 && candidates.front()->kind() == Kind::List && value->kind() != Kind::List) {
    return call("list_contains", {candidates.front(), std::move(value)});
  }
  check_comparable(value->type());
  return sharing(std::move(value), [&](const NodePtr& shared) {
    constexpr std::size_t few = 4;  // So many comparisons are faster than hashing.
    Nodes members;
    Nodes tests;
    for (const auto& candidate : candidates) {
      const bool may_hash = candidates.size() > few && !is_null_constant(candidate);
      NodePtr member = may_hash ? in_type_of(shared, adapted(candidate, shared->type())) : nullptr;
      if (member) {
        members.push_back(std::move(member));
      } else {
        tests.push_back(comparison("=", shared, candidate));
      }
    }
    if (!members.empty()) tests.insert(tests.begin(), folded(std::make_shared<InSet>(shared, members)));
    return any_of(std::move(tests));
  });
}

}  // namespace weir::expressions
