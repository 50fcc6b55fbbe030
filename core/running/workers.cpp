#include "running/workers.hpp"

namespace weir::core {
namespace {

std::size_t window_bytes(std::size_t workers) { return (4 + std::min<std::size_t>(workers, 28)) << 20; }

struct SlotSink final : Sink {
  explicit SlotSink(Window& window_) : window(window_) {}
  void take(Event event) override { window.push(*slot, std::move(event)); }

  Window& window;
  Window::Slot* slot = nullptr;
};

}  // namespace

Workers::Workers(Traffic& traffic, Node& source, std::size_t count)
    : traffic_(traffic), source_(source), window_(window_bytes(count)) {
  try {
    for (std::size_t worker = 0; worker < count; ++worker)
      threads_.emplace_back([this, worker] { work(worker); });
  } catch (const std::system_error&) {
    // Fewer threads give the same result.
    if (threads_.empty()) throw;
  }
}

void Workers::work(std::size_t worker) {
  SlotSink sink(window_);
  Lane lane(traffic_, sink, worker);
  try {
    while (true) {
      std::unique_lock lock(source_mutex_);
      if (source_ended_) return;
      sink.slot = &window_.open();
      source_ended_ = true;  // Unless a split comes.
      OwnedSplit split = lane.next_split(source_);
      source_ended_ = !split;
      if (source_ended_) window_.end();
      lock.unlock();
      if (split) lane.read(source_, split.get());
      split.reset();
      window_.finish(*sink.slot);
    }
  } catch (const Stopped&) {
    return;
  } catch (const std::exception&) {
    traffic_.session.is_halted = true;  // Out of memory, even for the event that would say so.
  }
}

}  // namespace weir::core
