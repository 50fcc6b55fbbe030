// One temporary file that holds the bytes of many, so that a thousand need no more descriptors than one.
#pragma once

#include <map>
#include <mutex>

#include "files/file_system.hpp"

namespace weir::core {

/// Any thread may use it. The file is made with the first bytes.
class Depot {
 public:
  explicit Depot(FileSystem& local) : local_(local) {}

  /// Gives where the bytes lie.
  std::uint64_t add(std::string_view bytes);
  void read_at(std::uint64_t place, std::span<char> into) const { file_->read_at(place, into); }

  /// A temporary file within this one, which must outlive it.
  std::unique_ptr<ScratchFile> scratch();

 private:
  FileSystem& local_;
  std::mutex mutex_;
  std::unique_ptr<ScratchFile> file_;
  std::uint64_t size_ = 0;
  bool is_torn_ = false;  // A write failed, perhaps part of the way.
};

/// Where the parts of one file lie in a depot. Its user does the locking.
class Extents {
 public:
  struct Extent {
    std::uint64_t place;
    std::uint64_t size;
  };

  void add(std::uint64_t offset, Extent extent) { by_offset_.emplace(offset, extent); }
  /// The bytes that lie together from `offset` on. Nothing if that byte is not there.
  std::optional<Extent> find(std::uint64_t offset) const;

 private:
  std::map<std::uint64_t, Extent> by_offset_;
};

}  // namespace weir::core
