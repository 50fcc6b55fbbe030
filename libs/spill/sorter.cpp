#include "spill/sorter.hpp"

#include <algorithm>

namespace weir::spill {
namespace {

constexpr std::size_t kibibyte = 1024;

Run sorted_run(const Buffer& batch, std::size_t count, Run run) {
  std::vector<Ranked> order;
  order.reserve(count);
  for (std::size_t at = 0; at < batch.size();) {
    const Record record = Record::at(batch.data() + at);
    order.emplace_back(record);
    at += record.bytes().size();
  }
  std::sort(order.begin(), order.end(), [](const Ranked& a, const Ranked& b) {
    const int by_key = a.compare(b);
    return by_key != 0 ? by_key < 0 : a.start < b.start;
  });
  constexpr std::size_t lead = 8;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + lead < order.size()) __builtin_prefetch(order[i + lead].start);
    run.add(Record::at(order[i].start));
  }
  run.close();
  return run;
}

}  // namespace

Sorter::Sorter(Services services, std::uint64_t memory)
    : services_(services),
      most_sorting_(std::min<std::size_t>(services.threads(), 8)),
      // The batches take a quarter at most. A larger one than this would only miss the processor's cache
      // more.
      batch_bytes_(
          std::clamp<std::uint64_t>(memory / 4 / (most_sorting_ + 1), 4 * kibibyte, 8 * kibibyte * kibibyte)),
      page_bytes_(std::clamp<std::uint64_t>(memory / kibibyte, kibibyte, 64 * kibibyte)),
      working_bytes_(std::max<std::uint64_t>(memory / 4, batch_bytes_)),
      room_(memory -
            std::min(memory, std::max<std::uint64_t>(memory / 8, 2 * batch_bytes_ * (most_sorting_ + 1)))),
      shelf_(std::make_shared<Shelf>(services)) {}

void Sorter::add(std::string_view records) {
  while (!records.empty()) {
    std::size_t size = 0;
    const auto is_full = [&] {
      return batch_.size() + size + batch_records_ * sizeof(Ranked) >= batch_bytes_;
    };
    for (; size < records.size() && !is_full(); ++batch_records_)
      size += Record::at(records.data() + size).bytes().size();
    const bool is_complete = is_full();
    batch_.append(records.substr(0, size));
    records.remove_prefix(size);
    if (is_complete) sort_batch();
  }
}

void Sorter::sort_batch() {
  if (batch_.empty()) return;
  const bool fits = batch_.size() <= room_;
  if (fits) room_ -= batch_.size();
  Run run(fits ? nullptr : shelf_, page_bytes_);
  if (sorting_.size() == most_sorting_) await_oldest();
  const auto launch = most_sorting_ > 1 ? std::launch::async : std::launch::deferred;
  const auto sort = [](Buffer batch, std::size_t count, Run empty) {
    return sorted_run(Buffer(std::move(batch)), count, std::move(empty));
  };
  sorting_.push_back(
      std::async(launch, sort, std::exchange(batch_, {}), std::exchange(batch_records_, 0), std::move(run)));
  if (!has_ended_input_) batch_.room(batch_bytes_);
}

void Sorter::await_oldest() {
  std::future<Run> oldest = std::move(sorting_.front());
  sorting_.pop_front();
  runs_.push_back(oldest.get());
}

void Sorter::end_input() {
  has_ended_input_ = true;
  sort_batch();
  batch_ = {};
  while (!sorting_.empty()) await_oldest();
  shelf_.reset();
  const auto reading_bytes = [this] {
    std::uint64_t sum = 0;
    for (const Run& run : runs_) sum += run.reading_bytes();
    return sum;
  };
  while (runs_.size() > 2 && reading_bytes() > working_bytes_) merge_some_runs();
  merge_.emplace(std::move(runs_));
}

/// Merges neighbours, as many at once as memory allows.
void Sorter::merge_some_runs() {
  const auto shelf = std::make_shared<Shelf>(services_);
  std::vector<Run> longer;
  for (auto run = runs_.begin(); run != runs_.end();) {
    std::vector<Run> group;
    for (std::uint64_t bytes = 0; run != runs_.end() && (group.size() < 2 || bytes < working_bytes_); ++run) {
      bytes += run->reading_bytes();
      group.push_back(std::move(*run));
    }
    Merge merge(std::move(group));
    Run& merged = longer.emplace_back(shelf, page_bytes_);
    while (const auto record = merge.next()) merged.add(*record);
    merged.close();
  }
  runs_ = std::move(longer);
}

std::optional<Record> Sorter::next() {
  if (!has_ended_input_) end_input();
  const auto record = merge_ ? merge_->next() : std::nullopt;
  if (!record) merge_.reset();
  return record;
}

}  // namespace weir::spill
