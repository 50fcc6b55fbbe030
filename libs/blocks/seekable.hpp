// An input that can be read by offset, whatever it came as.
#pragma once

#include <functional>
#include <weir/buffer.hpp>
#include <weir/services.hpp>

namespace weir {

struct Seekable {
  File file;
  std::uint64_t length;
};

/// Is told how long a copy has grown, and may throw.
using WatchCopy = std::function<void(std::uint64_t)>;

/// A scratch file of the `start` that has been read of a file, and all that follows.
inline Seekable copy_of_rest(Services services, File& file, std::string_view start,
                             const WatchCopy& watch = nullptr) {
  Seekable copy{services.scratch(), start.size()};
  if (!start.empty()) copy.file.write(start);
  Buffer block(std::size_t{1} << 20);
  for (File::Read got{}; !got.ended;) {
    services.stop_if_cancelled();
    got = file.read(block.data(), block.size());
    copy.file.write({block.data(), got.count});
    copy.length += got.count;
    if (watch) watch(copy.length);
  }
  return copy;
}

/// A pipe, or a file that is decompressed, is first copied.
inline Seekable open_seekable(Services services, const std::string& path, const WatchCopy& watch = nullptr) {
  File file = services.open(path);
  if (!file.can_seek()) return copy_of_rest(services, file, {}, watch);
  const std::uint64_t length = file.length();
  return {std::move(file), length};
}

}  // namespace weir
