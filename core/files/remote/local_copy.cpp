#include "files/remote/local_copy.hpp"

#include <algorithm>

#include "hashing/hasher.hpp"

namespace weir::core {

StoredEntry LocalCopy::fetch_whole() {
  Hasher hasher;
  std::uint64_t length = 0;
  fetch(0, std::nullopt, [&](std::string_view bytes) {
    hasher.add(bytes);
    length += bytes.size();
  });
  asked_.emplace(0, length);
  entry_.length = length;
  entry_.version = hasher.digest().hex();
  return entry_;
}

void LocalCopy::ask(std::uint64_t begin, std::uint64_t end) {
  end = std::min(end, size());
  if (begin >= end) return;
  if (!entry_.has_ranges) {
    begin = 0;
    end = size();
  }
  const std::scoped_lock lock(mutex_);
  while (begin < end) {
    const auto next = asked_.upper_bound(begin);
    const std::uint64_t asked_to = next == asked_.begin() ? 0 : std::prev(next)->second;
    if (asked_to > begin) {
      begin = asked_to;
      continue;
    }
    std::uint64_t gap_end = next == asked_.end() ? end : std::min(end, next->first);
    if (entry_.has_ranges) gap_end = std::min(gap_end, begin + piece_bytes);
    send_for(begin, gap_end);
  }
}

void LocalCopy::send_for(std::uint64_t begin, std::uint64_t end) {
  store_.errands.send([self = shared_from_this(), begin, end] {
    try {
      self->fetch(begin, end - begin, [](std::string_view) {});
    } catch (...) {
      const std::scoped_lock lock(self->mutex_);
      if (!self->failure_) self->failure_ = std::current_exception();
      self->news_.notify_all();
    }
  });
  asked_.emplace(begin, end);
}

void LocalCopy::fetch(std::uint64_t offset, std::optional<std::uint64_t> count,
                      const detail::FileSystemCalls::TakeBytes& see) {
  constexpr std::size_t kept_at_once = std::size_t{256} << 10;
  std::string held;
  const auto take = [&](std::string_view bytes) {
    store_.waiting();
    see(bytes);
    // The last bytes wait for the plugin's verdict, which may rest on a checksum of them all.
    if (held.size() >= kept_at_once && !bytes.empty()) {
      keep(offset, held);
      offset += held.size();
      held.clear();
    }
    held += bytes;
  };
  store_.waiting();
  const ReadRequest request{store_.address(path_), entry_.version, offset, count};
  Store::about(path_, [&] { store_.calls.read(request, take); });
  if (!held.empty()) keep(offset, held);
}

void LocalCopy::keep(std::uint64_t offset, std::string_view bytes) {
  const std::uint64_t place = store_.depot.add(bytes);
  const std::scoped_lock lock(mutex_);
  arrived_.add(offset, {place, bytes.size()});
  news_.notify_all();
}

Extents::Extent LocalCopy::await(std::uint64_t offset) {
  std::unique_lock lock(mutex_);
  while (true) {
    if (failure_) std::rethrow_exception(failure_);
    if (const auto extent = arrived_.find(offset)) return *extent;
    news_.wait_for(lock, std::chrono::milliseconds(50));
    store_.waiting();
  }
}

void LocalCopy::read_at(std::uint64_t offset, std::span<char> into) {
  if (offset > size() || into.size() > size() - offset)
    throw failure("it was read past its end").in_file(path_);
  while (!into.empty()) {
    Extents::Extent extent{};
    try {
      extent = await(offset);
    } catch (const Error& shared) {
      throw Error(shared);  // Each reader adds to its own.
    }
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(extent.size, into.size()));
    store_.depot.read_at(extent.place, into.first(count));
    offset += count;
    into = into.subspan(count);
  }
}

}  // namespace weir::core
