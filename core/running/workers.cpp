#include "running/workers.hpp"

namespace weir::core {
namespace {

std::size_t window_bytes(std::size_t workers) { return (4 + std::min<std::size_t>(workers, 28)) << 20; }

}  // namespace

Workers::Workers(SharedState& shared, Node& source, std::size_t count)
    : shared_(shared), source_(source), window_(window_bytes(count)) {
  try {
    for (std::size_t worker = 0; worker < count; ++worker) {
      threads_.emplace_back([this, worker] { work(worker); });
    }
  } catch (const std::system_error&) {
    // Fewer threads give the same result.
    if (threads_.empty()) throw;
  }
}

/// Gives null at the source's end. `slot` is then null too, unless this worker is the one that found the end:
/// the source's failure, if that is what it was, needs a slot.
OwnedSplit Workers::take_split(Carrier& carrier, Window::Slot*& slot) {
  const std::scoped_lock lock(source_mutex_);
  slot = nullptr;
  if (source_ended_) return nullptr;
  slot = &window_.open();
  source_ended_ = true;  // In case the next line throws.
  OwnedSplit split = carrier.next_split(source_);
  source_ended_ = !split;
  if (source_ended_) window_.end();
  return split;
}

void Workers::work(std::size_t worker) {
  SlotSink sink(window_);
  Carrier carrier(shared_, sink, worker, shared_.workers_cross);
  try {
    while (true) {
      OwnedSplit split = take_split(carrier, sink.slot);
      if (!sink.slot) return;
      if (split) carrier.read(source_, split.get());
      split.reset();
      window_.finish(*sink.slot);
    }
  } catch (const Stopped&) {
    return;
  } catch (const std::exception&) {
    shared_.session.is_halted = true;  // Out of memory, even for the event that would say so.
  }
}

}  // namespace weir::core
