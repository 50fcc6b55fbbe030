#include "rows/aggregate/sums.hpp"

#include <cmath>
#include <weir/builder.hpp>

#include "exact/exact_text.hpp"
#include "text/number_text.hpp"

namespace weir::rows {
namespace {

constexpr std::size_t rows_ahead = 16;

Error overflow_of(const Type& type) {
  return failure("a sum is too large for " + type.to_string())
      .with_hint(type.kind() == Kind::Int ? "sum cast(x as decimal(38,0)) instead"
                                          : "sum smaller units, or cast them to float");
}

// Each of these three is a running total, of one kind of number.

struct ExactTotal {
  void add(const Column& values, std::size_t row) {
    const Int128 value = values.kind() == Kind::Int ? values.get<Int>(row) : values.get<Decimal>(row);
    if (__builtin_add_overflow(digits, value, &digits)) throw overflow_of(sum_type(values.type()));
  }

  void append_to(Builder& out) const {
    const bool is_int = out.type().kind() == Kind::Int;
    const Int128 limit = is_int ? Int128{1} << 63 : power_of_ten(out.type().precision());
    if (digits >= limit || digits < (is_int ? -limit : 1 - limit)) throw overflow_of(out.type());
    if (is_int) {
      out.append<Int>(static_cast<std::int64_t>(digits));
    } else {
      out.append<Decimal>(digits);
    }
  }

  long double approximate(const Type& argument) const {
    const int scale = argument.kind() == Kind::Decimal ? argument.scale() : 0;
    return static_cast<long double>(digits) / static_cast<long double>(power_of_ten(scale));
  }

  Int128 digits = 0;
};

struct FloatTotal {
  void add(const Column& values, std::size_t row) {
    const double value = values.get<Float>(row);
    const bool was_finite = std::isfinite(sum) && std::isfinite(value);
    sum += value;
    if (was_finite && !std::isfinite(sum)) throw failure("a sum is too large for float");
  }
  void append_to(Builder& out) const { out.append<Float>(sum); }
  long double approximate(const Type& /*argument*/) const { return sum; }

  double sum = 0;
};

struct LongTotal {
  void add(const Column& values, std::size_t row) {
    const auto value = read_number(values.get<Text>(row));
    if (!value) throw failure(quote(values.get<Text>(row)) + " is not a number");
    sum = sum.plus(*value);
  }
  void append_to(Builder& out) const { out.append<Text>(sum.to_string()); }
  long double approximate(const Type& /*argument*/) const { return sum.nearest_float(); }

  LongNumber sum;
};

template <class Total>
class Sums final : public Accumulator {
 public:
  Sums(Type argument, bool is_average) : argument_(std::move(argument)), is_average_(is_average) {}

  void add(Rows groups, const Column& values, std::size_t count) override {
    groups_.resize(count);
    for (std::size_t row = 0; row < groups.size(); ++row) {
      const std::uint32_t soon = groups[std::min(row + rows_ahead, groups.size() - 1)];
      if (soon != no_row) __builtin_prefetch(&groups_[soon]);
      if (groups[row] == no_row || values.is_null(row)) continue;
      Group& group = groups_[groups[row]];
      group.total.add(values, row);
      ++group.count;
    }
  }

  std::size_t memory() const override { return groups_.capacity() * sizeof(Group); }

  Column finish(std::size_t count) override {
    groups_.resize(count);
    Builder out(is_average_ ? Type(Kind::Float) : sum_type(argument_));
    for (const Group& group : groups_) {
      if (group.count == 0) {
        out.append_null();
      } else if (is_average_) {
        out.append<Float>(
            static_cast<double>(group.total.approximate(argument_) / static_cast<long double>(group.count)));
      } else {
        group.total.append_to(out);
      }
    }
    return out.finish();
  }

 private:
  struct Group {
    Total total;
    std::uint64_t count = 0;
  };

  Type argument_;
  bool is_average_;
  std::vector<Group> groups_;
};

std::unique_ptr<Accumulator> sums_for(const Type& argument, bool is_average) {
  if (argument.kind() == Kind::Float) return std::make_unique<Sums<FloatTotal>>(argument, is_average);
  if (is_exact_text(argument)) return std::make_unique<Sums<LongTotal>>(argument, is_average);
  return std::make_unique<Sums<ExactTotal>>(argument, is_average);
}

}  // namespace

Type sum_type(const Type& argument) {
  constexpr int most_digits = 38;
  if (argument.kind() == Kind::Decimal) return Type::decimal(most_digits, argument.scale());
  if (is_exact_text(argument)) return long_number_type();
  return argument.kind() == Kind::Float ? Kind::Float : Kind::Int;
}

std::unique_ptr<Accumulator> sum_of(const Type& argument) { return sums_for(argument, false); }
std::unique_ptr<Accumulator> average_of(const Type& argument) { return sums_for(argument, true); }

}  // namespace weir::rows
