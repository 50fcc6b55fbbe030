// As much of one version of a remote file as has been fetched. No byte is fetched twice.
#pragma once

#include <condition_variable>

#include "files/remote/store.hpp"

namespace weir::core {

/// Any thread may use it.
class LocalCopy : public std::enable_shared_from_this<LocalCopy> {
 public:
  /// How much one request asks for. Larger ones would leave fewer to run at once.
  static constexpr std::uint64_t piece_bytes = std::uint64_t{8} << 20;

  LocalCopy(const Store& store, std::string path, StoredEntry entry)
      : store_(store), path_(std::move(path)), entry_(std::move(entry)) {}

  /// For a file of unknown length, before any other use. Gives the entry, with a length and a version.
  StoredEntry fetch_whole();

  std::uint64_t size() const { return entry_.length.value_or(0); }
  /// Sends for those of the bytes that nobody has asked for yet, and doesn't wait.
  void ask(std::uint64_t begin, std::uint64_t end);
  /// Waits for bytes that have been asked for.
  void read_at(std::uint64_t offset, std::span<char> into);

 private:
  void send_for(std::uint64_t begin, std::uint64_t end);
  void fetch(std::uint64_t offset, std::optional<std::uint64_t> count,
             const detail::FileSystemCalls::TakeBytes& see);
  void keep(std::uint64_t offset, std::string_view bytes);
  Extents::Extent await(std::uint64_t offset);

  const Store& store_;
  std::string path_;
  StoredEntry entry_;

  std::mutex mutex_;
  std::condition_variable news_;
  std::map<std::uint64_t, std::uint64_t> asked_;  // Each range's end, by its start. None overlap.
  Extents arrived_;
  std::exception_ptr failure_;
};

}  // namespace weir::core
