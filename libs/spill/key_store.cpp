#include "spill/key_store.hpp"

#include <algorithm>

#include "keys/order_key.hpp"

namespace weir::spill {
namespace {

constexpr std::size_t stored_page_bytes = 4096;

std::uint64_t stored_hash(std::string_view key) { return std::hash<std::string_view>()(key); }

std::uint64_t hash_in(const Record& record) {
  std::string_view key = record.key;
  return __builtin_bswap64(take_number<std::uint64_t>(key));
}

/// A key's five bits lie in one word, so that a look costs one cache miss.
std::uint64_t filter_bits(std::uint64_t hash) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0; shift < 30; shift += 6) bits |= std::uint64_t{1} << (hash >> shift & 63U);
  return bits;
}

}  // namespace

std::uint64_t& KeyStore::filter_word(std::uint64_t hash) { return filter_[(hash >> 30U) % filter_.size()]; }

std::string_view KeyStore::value_at(std::uint32_t number) const {
  if (number >= value_ends_.size()) return {};
  const std::size_t begin = number == 0 ? 0 : value_ends_[number - 1];
  return values_.view().substr(begin, value_ends_[number] - begin);
}

std::optional<std::string_view> KeyStore::find(std::string_view key) {
  if (const auto number = newest_.find(key)) return value_at(*number);
  return find_on_disk(key);
}

bool KeyStore::insert(std::string_view key, std::string_view value) {
  if (find_on_disk(key) || !newest_.insert(key)) return false;
  if (!value.empty()) {
    value_ends_.resize(newest_.size(), values_.size());
    values_.append(value);
    value_ends_.back() = values_.size();
  }
  // Half is for the filter once there is one, and the table takes more while it grows or is sorted.
  const std::uint64_t used = newest_.memory() + values_.size() + value_ends_.size() * sizeof(std::size_t);
  if (used > (runs_.empty() ? memory_ / 2 : memory_ / 4)) move_to_disk();
  return true;
}

void KeyStore::StoredRun::add(const Record& record) {
  if (run.add(record)) first_hashes.push_back(hash_in(record));
}

KeyStore::StoredRun KeyStore::new_run() const {
  return {Run(std::make_shared<Shelf>(services_), stored_page_bytes)};
}

void KeyStore::move_to_disk() {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  order.reserve(newest_.size());
  for (std::uint32_t number = 0; number < newest_.size(); ++number)
    order.emplace_back(stored_hash(newest_.at(number)), number);
  std::ranges::sort(order);

  StoredRun stored = new_run();
  Buffer record;
  for (const auto& entry : order) {
    record.clear();
    const auto write_key = [&] {
      append_in_order(record, entry.first);
      record.append(newest_.at(entry.second));
    };
    append_record(record, write_key, [&] { record.append(value_at(entry.second)); });
    stored.add(Record::at(record.data()));
  }
  stored.run.close();
  runs_.push_back(std::move(stored));
  newest_ = {};
  values_ = {};
  value_ends_ = std::vector<std::size_t>();

  filter_.resize(memory_ / 2 / sizeof(std::uint64_t) + 1);
  for (const auto& entry : order) filter_word(entry.first) |= filter_bits(entry.first);
  merge_last_runs();
}

/// Once the last four are of like size. So a key is written, and sought in a run, a logarithmic number of
/// times.
void KeyStore::merge_last_runs() {
  constexpr std::size_t merged_at_once = 4;
  while (runs_.size() >= merged_at_once) {
    const auto first = runs_.end() - merged_at_once;
    if (first->run.bytes() > 3 * runs_.back().run.bytes()) return;
    std::vector<Run> group;
    for (auto stored = first; stored != runs_.end(); ++stored) group.push_back(std::move(stored->run));
    runs_.erase(first, runs_.end());
    Merge merge(std::move(group));
    StoredRun merged = new_run();
    while (const auto record = merge.next()) merged.add(*record);
    merged.run.close();
    runs_.push_back(std::move(merged));
  }
}

std::optional<std::string_view> KeyStore::find_on_disk(std::string_view key) {
  if (runs_.empty()) return std::nullopt;
  const std::uint64_t hash = stored_hash(key);
  if ((filter_word(hash) & filter_bits(hash)) != filter_bits(hash)) return std::nullopt;
  for (StoredRun& stored : runs_) {
    if (const auto value = find_in(stored, hash, key)) return value;
  }
  return std::nullopt;
}

std::optional<std::string_view> KeyStore::find_in(StoredRun& stored, std::uint64_t hash,
                                                  std::string_view key) {
  const std::vector<std::uint64_t>& firsts = stored.first_hashes;
  // Keys with one hash may start at the end of the page before.
  auto page = static_cast<std::size_t>(std::ranges::lower_bound(firsts, hash) - firsts.begin());
  if (page > 0) --page;
  for (; page < firsts.size() && firsts[page] <= hash; ++page) {
    stored.run.load(page, page_);
    for (std::size_t at = 0; at < page_.size();) {
      const Record record = Record::at(page_.data() + at);
      const std::uint64_t own_hash = hash_in(record);
      if (own_hash > hash) return std::nullopt;
      if (own_hash == hash && record.key.substr(sizeof hash) == key) return record.value;
      at += record.bytes().size();
    }
  }
  return std::nullopt;
}

}  // namespace weir::spill
