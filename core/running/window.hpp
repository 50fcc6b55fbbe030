// Puts the events of splits, which workers make at the same time, back in order.
//
// It is bounded in bytes. The oldest split always gets room, so the reader always gets on, and then so does
// everyone.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "running/event.hpp"

namespace weir::core {

class Window {
 public:
  class Slot {
    friend class Window;
    struct Entry {
      Event event;
      std::size_t bytes;
    };
    std::deque<Entry> events_;
    std::size_t bytes_ = 0;
    bool done_ = false;
  };

  explicit Window(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // For workers. Those that wait throw Stopped once the window is closed.

  /// The place of the next split; it lives until finish(). Waits for room.
  Slot& open();
  /// The same for the reader, which must not wait for itself.
  Slot& open_at_once();
  void push(Slot& slot, Event event);
  void finish(Slot& slot);
  /// No more will be opened.
  void end();

  // For the one reader.

  enum class Wait : std::uint8_t { Got, Timeout, End };
  Wait pop(Event& event, std::chrono::steady_clock::time_point deadline);
  void close();

 private:
  /// Whether the slot, if it is the oldest, may take more although the window is full.
  bool has_reserve(const Slot& slot) const { return slot.bytes_ <= max_bytes_ / 4; }

  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable news_;
  std::deque<Slot> slots_;
  std::size_t bytes_ = 0;
  bool ended_ = false;
  bool closed_ = false;
};

struct SlotSink final : Sink {
  explicit SlotSink(Window& window_) : window(window_) {}
  void take(Event event) override { window.push(*slot, std::move(event)); }

  Window& window;
  Window::Slot* slot = nullptr;
};

}  // namespace weir::core
