// Functions of lists.
#include <numeric>

#include "convert/decimals.hpp"
#include "expressions/coercion.hpp"
#include "expressions/exact_values.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/positions.hpp"
#include "expressions/numbers.hpp"
#include "expressions/ordering.hpp"
#include "keys/key_set.hpp"
#include "text/value_text.hpp"

namespace weir::expressions {
namespace {

const Column& elements(const Arguments& in, std::size_t i = 0) { return in.column(i).elements(); }
const Type& element_type(const Call& call) { return call.args[0]->type().element(); }
void check_elements(Call& call) { check_comparable(element_type(call)); }

void append_elements(Builder& out, const Column& from, Range range) {
  for (std::size_t i = range.begin; i < range.end; ++i) out.elements().append_from(from, i);
}

/// Gives the list's elements and the value sought one type.
void prepare_search(Call& call) {
  Nodes both{std::make_shared<StandIn>(element_type(call)), call.args[1]};
  const Type type = unify(both);
  check_comparable(type);
  call.args = {cast(call.args[0], Type::list(type)), both[1]};
}

std::optional<std::int64_t> position(const Arguments& in) {
  const Range range = in.list(0);
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (order_values(elements(in), i, in.column(1), in.row(1)) == 0) return i - range.begin + 1;
  }
  return std::nullopt;
}

void list_position(Arguments& in, Builder& out) {
  if (const auto found = position(in)) out.append<Int>(*found);
}

void join(Arguments& in, Builder& out) {
  const std::size_t start = out.bytes().size();
  std::string_view before;
  for (auto [i, end] = in.list(0); i < end; ++i) {
    if (elements(in).is_null(i)) continue;
    out.bytes().append(before);
    before = in.text(1);
    write_text(out.bytes(), elements(in), i);
    check_value_size(out.bytes().size() - start);
  }
  out.end_bytes();
}

void slice(Arguments& in, Builder& out) {
  const Range all = in.list(0);
  const auto count = in.size() > 2 ? std::optional(in.get<Int>(2)) : std::nullopt;
  const Range run = run_of(all.size(), in.get<Int>(1), count);
  append_elements(out, elements(in), {all.begin + run.begin, all.begin + run.end});
  out.end_list();
}

void concat_lists(Arguments& in, Builder& out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (!in.is_null(i)) append_elements(out, elements(in, i), in.list(i));
  }
  out.end_list();
}

void prepare_concat(Call& call) {
  call.result = unify(call.args);
  call.takes_nulls = true;
}

void reverse_list(Arguments& in, Builder& out) {
  for (auto [begin, i] = in.list(0); i > begin; --i) out.elements().append_from(elements(in), i - 1);
  out.end_list();
}

void sort(Arguments& in, Builder& out) {
  const Column& values = elements(in);
  std::vector<std::size_t> rows(in.list(0).size());
  std::iota(rows.begin(), rows.end(), in.list(0).begin);
  std::stable_sort(rows.begin(), rows.end(),
                   [&](auto a, auto b) { return order_values(values, a, values, b) < 0; });
  for (const auto row : rows) out.elements().append_from(values, row);
  out.end_list();
}

void distinct(Arguments& in, Builder& out) {
  KeySet seen;
  Buffer key;
  for (auto [i, end] = in.list(0); i < end; ++i) {
    key.clear();
    append_key(key, elements(in), i);
    if (seen.insert(key.view())) out.elements().append_from(elements(in), i);
  }
  out.end_list();
}

template <int direction>
void extreme_element(Arguments& in, Builder& out) {
  const Column& values = elements(in);
  std::optional<std::size_t> best;
  for (auto [i, end] = in.list(0); i < end; ++i) {
    if (values.is_null(i)) continue;
    if (!best || order_values(values, i, values, *best) == direction) best = i;
  }
  if (best) out.append_from(values, *best);
}

void prepare_extreme_element(Call& call) {
  check_elements(call);
  call.result = element_type(call);
}

void sum_long_numbers(Arguments& in, Builder& out) {
  LongNumber total;
  for (auto [i, end] = in.list(0); i < end; ++i) {
    if (!elements(in).is_null(i)) total = total.plus(long_number_in(elements(in).get<Text>(i)));
  }
  out.append<Text>(total.to_string());
}

void sum(Arguments& in, Builder& out) {
  const Column& values = elements(in);
  const Kind kind = values.kind();
  double real = 0;
  Int128 exact = 0;
  bool overflows = false;
  for (auto [i, end] = in.list(0); i < end; ++i) {
    if (values.is_null(i)) continue;
    if (kind == Kind::Float) {
      real += values.get<Float>(i);
    } else {
      const Int128 value = kind == Kind::Int ? values.get<Int>(i) : values.get<Decimal>(i);
      overflows |= __builtin_add_overflow(exact, value, &exact);
    }
  }
  const bool fits = kind == Kind::Int ? fits_int(exact) : has_at_most(max_precision, exact);
  if (overflows || !fits) throw bad_row("overflow: the sum is too large for " + out.type().to_string());
  if (kind == Kind::Float) out.append<Float>(real);
  if (kind == Kind::Int) out.append<Int>(static_cast<std::int64_t>(exact));
  if (kind == Kind::Decimal) out.append<Decimal>(exact);
}

void prepare_sum(Call& call) {
  if (element_type(call).is_untyped()) call.args[0] = cast(call.args[0], Type::list(Kind::Int));
  const Type& type = element_type(call);
  if (is_long_number(type)) {
    call.instead = row_by_row(sum_long_numbers, long_number_type(), call.args);
    return;
  }
  if (!is_number(type.kind()))
    throw mistake("list_sum() takes a list of numbers, not of " + type.to_string());
  call.result = type.kind() == Kind::Decimal ? Type::decimal(max_precision, type.scale()) : type;
}

constexpr auto list_family = std::to_array<Function>({
    {"list_contains(list: list, value: any) -> bool",
     "Whether an element equals the value. Also written `value in list`.", "list_contains([1, 2], 2)", "true",
     [](Arguments& in, Builder& out) { out.append<Bool>(position(in).has_value()); }, prepare_search},
    {"list_position(list: list, value: any) -> int", "Where the value first is, from 1; or null.",
     "list_position(['a', 'b'], 'b')", "2", list_position, prepare_search},
    {"list_join|array_to_string(list: list, separator: text) -> text",
     "Joins the elements as text, skipping nulls.", "list_join([1, null, 3], '+')", R"("1+3")", join},
    {"list_slice(list: list, start: int, count?: int) -> list",
     "The elements that `substr` would take of text.", "list_slice([1, 2, 3, 4], 2, 2)", "[2,3]", slice},
    {"list_concat(lists...: list) -> list", "The lists end to end, skipping null ones.",
     "list_concat([1], null, [2, 3])", "[1,2,3]", concat_lists, prepare_concat},
    {"list_reverse(list: list) -> list", "The elements, last first.", "list_reverse([1, 2])", "[2,1]",
     reverse_list},
    {"list_sort(list: list) -> list", "The elements in rising order, nulls last.", "list_sort([3, null, 1])",
     "[1,3,null]", sort, check_elements},
    {"list_distinct(list: list) -> list", "The first of each different element.", "list_distinct([2, 1, 2])",
     "[2,1]", distinct},
    {"list_min(list: list) -> any", "The smallest element that is not null.", "list_min([3, null, 1])", "1",
     extreme_element<-1>, prepare_extreme_element},
    {"list_max(list: list) -> any", "The largest element that is not null.", "list_max(['a', 'b'])", R"("b")",
     extreme_element<1>, prepare_extreme_element},
    {"list_sum(list: list) -> number", "The sum of the numbers that are not null, or 0.",
     "list_sum([{n: 0.10}, {n: 0.20}].n)", "0.30", sum, prepare_sum},
});

}  // namespace

constinit const Family list_functions{"Lists", list_family};

}  // namespace weir::expressions
