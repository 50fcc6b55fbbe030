#include "running/window.hpp"

namespace weir::core {
namespace {

constexpr std::size_t slot_bytes = 1024;

std::size_t memory_of(const Chunk& chunk) {
  return weight(chunk) + chunk.columns.size() * (sizeof(Column) + 4 * chunk.rows);
}
std::size_t memory_of(const Traced& rows) { return memory_of(rows.chunk) + 8 * rows.rows(); }

std::size_t memory_of(const Event& event) {
  std::size_t bytes = sizeof event;
  if (const auto* delivery = std::get_if<Delivery>(&event)) bytes += memory_of(delivery->rows);
  if (const auto* read = std::get_if<SourceRows>(&event)) bytes += memory_of(read->rows);
  if (const auto* partial = std::get_if<Partial>(&event)) bytes += memory_of(partial->result);
  if (const auto* encoded = std::get_if<Encoded>(&event)) {
    bytes += memory_of(encoded->rows) + memory_of(encoded->encoded);
  }
  if (const auto* bad = std::get_if<BadRow>(&event)) bytes += bad->record.size() + bad->why.message.size();
  return bytes;
}

/// Such an event isn't worth waking the reader for.
bool is_always_followed(const Event& event) {
  return std::holds_alternative<Tally>(event) || std::holds_alternative<SplitEnd>(event);
}

}  // namespace

Window::Slot& Window::open() {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return closed_ || bytes_ < max_bytes_; });
  if (closed_) throw Stopped{WEIR_CANCELLED};
  bytes_ += slot_bytes;
  return slots_.emplace_back();
}

Window::Slot& Window::open_at_once() {
  const std::scoped_lock lock(mutex_);
  bytes_ += slot_bytes;
  return slots_.emplace_back();
}

void Window::push(Slot& slot, Event event) {
  const std::size_t bytes = memory_of(event);
  const bool is_news = !is_always_followed(event);
  std::unique_lock lock(mutex_);
  const auto is_oldest = [&] { return &slot == &slots_.front(); };
  const auto has_room = [&] { return closed_ || bytes_ < max_bytes_ || (is_oldest() && has_reserve(slot)); };
  if (!has_room()) news_.notify_one();
  room_.wait(lock, has_room);
  if (closed_) throw Stopped{WEIR_CANCELLED};
  slot.events_.push_back({std::move(event), bytes});
  slot.bytes_ += bytes;
  bytes_ += bytes;
  const bool wakes = is_news && is_oldest();
  lock.unlock();
  if (wakes) news_.notify_one();
}

void Window::finish(Slot& slot) {
  const std::scoped_lock lock(mutex_);
  slot.done_ = true;
  if (&slot == &slots_.front()) news_.notify_one();
}

void Window::end() {
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  news_.notify_one();
}

Window::Wait Window::pop(Event& event, std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  while (slots_.empty() || slots_.front().events_.empty()) {
    if (!slots_.empty() && slots_.front().done_) {
      slots_.pop_front();
      bytes_ -= slot_bytes;
      room_.notify_all();
    } else if (slots_.empty() && ended_) {
      return Wait::End;
    } else if (std::chrono::steady_clock::now() >= deadline) {
      return Wait::Timeout;
    } else {
      news_.wait_until(lock, deadline);
    }
  }
  Slot& slot = slots_.front();
  const std::size_t bytes = slot.events_.front().bytes;
  event = std::move(slot.events_.front().event);
  slot.events_.pop_front();
  const bool was_full = bytes_ >= max_bytes_;
  slot.bytes_ -= bytes;
  bytes_ -= bytes;
  if (was_full && (bytes_ < max_bytes_ || has_reserve(slot))) room_.notify_all();
  return Wait::Got;
}

void Window::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  room_.notify_all();
}

}  // namespace weir::core
