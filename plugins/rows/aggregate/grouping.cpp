#include "rows/aggregate/grouping.hpp"

#include "keys/order_key.hpp"

namespace weir::rows {
namespace {

constexpr std::size_t most_at_once = 4096;
constexpr std::size_t most_bytes_at_once = std::size_t{256} << 10;

Needs needs_of_rows(const AggregateQuery& query) {
  Needs needs = needs_of(query.arguments, Use::Used);
  for (std::size_t call = 0; call < needs.size(); ++call) {
    if (query.calls[call].summary == Summary::CountDistinct) needs[call].use = Use::None;
  }
  return needs;
}

bool has_list(const AggregateQuery& query) {
  return std::ranges::find(query.calls, Summary::List, &AggregateQuery::Call::summary) != query.calls.end();
}

}  // namespace

struct Grouping::Late {
  void add_waiting_rows() {
    groups.add(numbers, waiting.finish(), first_rows.size());
    numbers.clear();
    waiting_bytes = 0;
  }

  Groups groups;
  spill::RowGatherer waiting;
  std::vector<std::uint32_t> numbers = {};  // The group of each waiting row.
  std::size_t waiting_bytes = 0;
  std::vector<std::uint64_t> first_rows = {};  // Of each group.
  std::size_t bytes = 0;                       // Of all their rows.
};

Grouping::Grouping(const AggregateQuery& query, Services services)
    : query_(query),
      services_(services),
      memory_(services.memory()),
      argument_layout_(query.arguments, needs_of_rows(query)),
      summary_layout_(query.summaries),
      admits_(!has_list(query)),
      groups_(query),
      by_key_(services, memory_ / 3),
      by_first_row_(services, memory_ / 4) {}

void Grouping::add(const Column& keys, const Chunk& arguments) {
  numbers_.resize(arguments.rows);
  if (admits_) admitted_.numbers_of(keys, numbers_);
  for (std::size_t row = 0; !admits_ && row < arguments.rows; ++row) {
    numbers_[row] = admitted_.find(keys.get<Binary>(row)).value_or(no_row);
    if (numbers_[row] == no_row) put_off(keys, arguments, row);
  }
  groups_.add(numbers_, arguments, admitted_.size());
  rows_ += arguments.rows;
  for (std::size_t call = 0; call < query_.calls.size(); ++call) {
    if (query_.calls[call].summary == Summary::CountDistinct) add_distinct(keys, arguments[call], call);
  }
  by_key_.add(records_.view());
  records_.clear();

  // No column may reach 2 GiB.
  constexpr std::uint64_t most_admitted = std::uint64_t{1} << 30;
  if (admitted_.memory() + groups_.memory() > std::min(memory_ / 4, most_admitted)) admits_ = false;
}

void Grouping::put_off(const Column& keys, const Chunk& arguments, std::size_t row) {
  const std::string_view key = keys.get<Binary>(row);
  const auto write_key = [&] {
    records_.append(key);
    records_.push(std::uint32_t{0});
  };
  const auto write_value = [&] {
    records_.push(static_cast<std::uint32_t>(key.size()));
    records_.push(rows_ + row);
    argument_layout_.append(records_, arguments, row);
  };
  spill::append_record(records_, write_key, write_value);
}

void Grouping::add_distinct(const Column& keys, const Column& values, std::size_t call) {
  Buffer whole_key;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    const std::string_view key = keys.get<Binary>(row);
    whole_key.clear();
    whole_key.append(key);
    whole_key.push(static_cast<std::uint32_t>(call + 1));
    append_key(whole_key, values, row);
    if (!recent_values_.insert(whole_key.view())) continue;
    spill::append_record(
        records_, [&] { records_.append(whole_key.view()); },
        [&] { records_.push(static_cast<std::uint32_t>(key.size())); });
  }
  if (recent_values_.memory() > memory_ / 8) recent_values_ = {};
}

void Grouping::work_off_sorted() {
  Late late{Groups(query_), spill::RowGatherer(argument_layout_)};
  std::optional<std::string> group_key;
  std::optional<std::uint32_t> admitted;
  std::string last_value_key;
  while (const auto record = by_key_.next()) {
    std::string_view value = record->value;
    const auto key_size = spill::take_number<std::uint32_t>(value);
    const std::string_view key = record->key.substr(0, key_size);
    std::string_view rest = record->key.substr(key_size);
    const auto call = spill::take_number<std::uint32_t>(rest);
    const bool starts_group = key != group_key;
    if (starts_group) {
      group_key = key;
      // A group that was not admitted starts with its rows.
      admitted = call == 0 ? std::nullopt : admitted_.find(key);
      if (late.first_rows.size() >= most_at_once || late.bytes >= most_bytes_at_once) keep_in_order(late);
    }
    if (call > 0) {
      if (record->key == last_value_key) continue;
      last_value_key = record->key;
      Groups& holder = admitted ? groups_ : late.groups;
      holder.count_distinct(call - 1, admitted.value_or(late.first_rows.size() - 1));
      continue;
    }
    const auto row = spill::take_number<std::uint64_t>(value);
    if (starts_group) late.first_rows.push_back(row);
    late.numbers.push_back(static_cast<std::uint32_t>(late.first_rows.size() - 1));
    late.waiting_bytes += record->value.size();
    late.bytes += record->value.size();
    late.waiting.take(value);
    if (late.waiting_bytes < most_bytes_at_once) continue;
    services_.stop_if_cancelled();
    late.add_waiting_rows();
  }
  keep_in_order(late);
}

void Grouping::keep_in_order(Late& late) {
  services_.stop_if_cancelled();
  late.add_waiting_rows();
  const Chunk summaries = late.groups.finish(late.first_rows.size());
  for (std::size_t group = 0; group < summaries.rows; ++group) {
    spill::append_record(
        records_, [&] { append_in_order(records_, late.first_rows[group]); },
        [&] { summary_layout_.append(records_, summaries, group); });
  }
  by_first_row_.add(records_.view());
  records_.clear();
  late.first_rows.clear();
  late.bytes = 0;
}

void Grouping::end_input() {
  has_ended_input_ = true;
  recent_values_ = {};
  work_off_sorted();
  const bool needs_empty_group = query_.key_columns == 0 && rows_ == 0;
  const std::size_t count = needs_empty_group ? 1 : admitted_.size();
  admitted_ = {};
  summaries_ = groups_.finish(count);
}

Chunk Grouping::next() {
  if (!has_ended_input_) end_input();
  if (summaries_.rows == 0) return next_sorted_chunk(by_first_row_, summary_layout_);
  const std::size_t count = std::min(summaries_.rows, most_at_once);
  Chunk first = summaries_.slice(0, count);
  summaries_ = count == summaries_.rows ? Chunk() : summaries_.slice(count, summaries_.rows - count);
  return first;
}

}  // namespace weir::rows
