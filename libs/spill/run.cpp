#include "spill/run.hpp"

#include <algorithm>

namespace weir::spill {

std::uint64_t Shelf::add(std::string_view bytes) {
  services_.stop_if_cancelled();
  const std::scoped_lock lock(mutex_);
  try {
    if (!file_) file_ = services_.scratch();
    file_->write(bytes);
  } catch (Error& error) {
    throw std::move(error).with_hint("rows go there beyond --memory; --temp-dir names another folder");
  }
  return std::exchange(size_, size_ + bytes.size());
}

void Shelf::read(std::uint64_t offset, std::size_t size, Buffer& into) const {
  into.resize(size);
  file_.value().read_at(offset, into.data(), size);
}

bool Run::add(const Record& record) {
  const std::string_view bytes = record.bytes();
  if (open_page_.size() + bytes.size() > page_bytes_) end_page();
  const bool starts_page = open_page_.empty();
  if (starts_page) open_page_.room(page_bytes_);
  open_page_.append(bytes);
  return starts_page;
}

void Run::end_page() {
  if (open_page_.empty()) return;
  const std::size_t size = open_page_.size();
  bytes_ += size;
  largest_page_ = std::max(largest_page_, size);
  places_.push_back({shelf_ ? shelf_->add(open_page_.view()) : 0, size});
  if (!shelf_) held_.push_back(std::exchange(open_page_, {}));
  open_page_.clear();
}

void Run::close() {
  end_page();
  open_page_ = {};
}

void Run::load(std::size_t page, Buffer& into) {
  if (shelf_) {
    shelf_->read(places_[page].offset, places_[page].size, into);
  } else {
    into = std::exchange(held_[page], {});
  }
}

std::optional<Record> Merge::Reader::next() {
  if (at == page.size()) {
    at = 0;
    if (next_page == run.pages()) {
      page = {};
      return std::nullopt;
    }
    run.load(next_page, page);
    ++next_page;
  }
  const Record record = Record::at(page.data() + at);
  at += record.bytes().size();
  return record;
}

Merge::Merge(std::vector<Run> runs) {
  for (Run& run : runs) readers_.push_back({std::move(run)});
  for (std::size_t reader = 0; reader < readers_.size(); ++reader) {
    if (const auto first = readers_[reader].next()) heap_.push_back({Ranked(*first), reader});
  }
  // What is sorted is a heap.
  std::ranges::sort(heap_, [](const Head& a, const Head& b) { return a.precedes(b); });
}

std::optional<Record> Merge::next() {
  if (has_given_top_ && !heap_.empty()) {
    if (const auto following = readers_[heap_.front().reader].next()) {
      heap_.front().record = Ranked(*following);
    } else {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    if (!heap_.empty()) sink_top();
  }
  has_given_top_ = true;
  return heap_.empty() ? std::nullopt : std::optional(Record::at(heap_.front().record.start));
}

void Merge::sink_top() {
  const Head sinking = heap_.front();
  std::size_t at = 0;
  for (std::size_t child = 1; child < heap_.size(); child = 2 * at + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].precedes(heap_[child])) ++child;
    if (!heap_[child].precedes(sinking)) break;
    heap_[at] = heap_[child];
    at = child;
  }
  heap_[at] = sinking;
}

}  // namespace weir::spill
