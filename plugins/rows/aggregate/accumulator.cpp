#include "rows/aggregate/accumulator.hpp"

#include "exact/exact_text.hpp"
#include "keys/order_key.hpp"
#include "rows/aggregate/sums.hpp"
#include "spill/row_bytes.hpp"

namespace weir::rows {
namespace {

class Counts final : public Accumulator {
 public:
  void add(Rows groups, const Column& values, std::size_t count) override {
    counts_.resize(count);
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] != no_row && !values.is_null(row)) ++counts_[groups[row]];
    }
  }

  std::size_t memory() const override { return counts_.capacity() * sizeof(std::int64_t); }

  Column finish(std::size_t count) override {
    counts_.resize(count);
    Builder out(Kind::Int);
    for (const std::int64_t each : counts_) out.append<Int>(each);
    return out.finish();
  }

 private:
  std::vector<std::int64_t> counts_;
};

class Firsts final : public Accumulator {
 public:
  explicit Firsts(const Type& type) : firsts_(type) {}

  void add(Rows groups, const Column& values, std::size_t count) override {
    for (std::size_t row = 0; row < groups.size() && firsts_.size() < count; ++row) {
      if (groups[row] == firsts_.size()) firsts_.append_from(values, row);
    }
  }

  std::size_t memory() const override { return firsts_.memory(); }

  Column finish(std::size_t count) override {
    firsts_.pad_to(count);
    return firsts_.finish();
  }

 private:
  Builder firsts_;
};

/// min(), max() and last(), for any type.
class Picks final : public Accumulator {
 public:
  Picks(Summary summary, Type type) : summary_(summary), type_(std::move(type)) {}

  void add(Rows groups, const Column& values, std::size_t count) override {
    picks_.resize(count);
    const bool takes_each = summary_ == Summary::Last;
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] == no_row || (!takes_each && values.is_null(row))) continue;
      std::string& pick = picks_[groups[row]];
      candidate_.clear();
      if (!takes_each) append_order_key(candidate_, values, row, {.is_descending = summary_ == Summary::Max});
      // No key is the start of another, so what follows a pick's key has no say.
      if (!takes_each && !pick.empty() && pick.compare(0, candidate_.size(), candidate_.view()) <= 0)
        continue;
      const auto key_size = static_cast<std::uint32_t>(candidate_.size());
      spill::append_value_bytes(candidate_, values, row);
      candidate_.push(key_size);
      held_bytes_ -= pick.size();
      pick = candidate_.view();
      held_bytes_ += pick.size();
    }
  }

  std::size_t memory() const override { return picks_.capacity() * sizeof(std::string) + 2 * held_bytes_; }

  Column finish(std::size_t count) override {
    picks_.resize(count);
    Builder out(type_);
    for (std::string_view pick : picks_) {
      if (pick.empty()) {
        out.append_null();
        continue;
      }
      std::uint32_t key_size = 0;
      std::memcpy(&key_size, pick.end() - sizeof key_size, sizeof key_size);
      pick.remove_prefix(key_size);
      spill::take_value_bytes(pick, out);
    }
    return out.finish();
  }

 private:
  Summary summary_;
  Type type_;
  std::vector<std::string> picks_;  // Each is its order key, its value, and the key's size; or empty.
  std::size_t held_bytes_ = 0;
  Buffer candidate_;
};

class Lists final : public Accumulator {
 public:
  explicit Lists(const Type& element) : lists_(Type::list(element)) {}

  void add(Rows groups, const Column& values, std::size_t /*count*/) override {
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] == no_row) continue;
      if (groups[row] > lists_.size()) lists_.end_list();
      lists_.elements().append_from(values, row);
    }
  }

  std::size_t memory() const override { return lists_.memory(); }

  Column finish(std::size_t count) override {
    if (lists_.elements().size() > 0) lists_.end_list();
    lists_.pad_to(count);
    return lists_.finish();
  }

 private:
  Builder lists_;
};

}  // namespace

Type result_type(Summary summary, const Type& argument) {
  switch (summary) {
    case Summary::Count:
    case Summary::CountDistinct:
      return Kind::Int;
    case Summary::Sum:
    case Summary::Avg:
      if (meaning_of(argument) != Meaning::Number && !argument.is_untyped())
        throw mistake("only numbers can be summed, and this is " + argument.to_string())
            .with_hint("cast(x as type) converts a value");
      return summary == Summary::Avg ? Kind::Float : sum_type(argument);
    case Summary::List:
      return Type::list(argument);
    default:
      return argument;
  }
}

std::unique_ptr<Accumulator> accumulator_for(Summary summary, const Type& argument) {
  switch (summary) {
    case Summary::Count:
    case Summary::CountDistinct:
      return std::make_unique<Counts>();
    case Summary::Sum:
      return sum_of(argument);
    case Summary::Avg:
      return average_of(argument);
    case Summary::First:
      return std::make_unique<Firsts>(argument);
    case Summary::List:
      return std::make_unique<Lists>(argument);
    default:
      return std::make_unique<Picks>(summary, argument);
  }
}

}  // namespace weir::rows
