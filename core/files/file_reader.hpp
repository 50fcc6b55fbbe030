// A file to read: decompressed, converted to UTF-8, and without a byte order mark.
#pragma once

#include <atomic>

#include "files/file_system.hpp"

namespace weir::core {

/// What a run has read, for its progress.
struct ReadCounts {
  /// From disk, scratch files included.
  std::atomic<std::uint64_t> bytes = 0;
  /// Those of `bytes` that came from a pipe or went through a codec.
  std::atomic<std::uint64_t> converted = 0;
  /// Written to scratch files, to be read later.
  std::atomic<std::uint64_t> scratch = 0;
};

struct InputSettings {
  bool is_text = false;
  std::optional<std::string> encoding;  // Where the user has named one.
  /// When a pipe falls idle, read() gives what it has and does not wait to fill its buffer.
  bool hands_on_when_idle = false;
  WhileWaiting waiting;
  ReadCounts* counts = nullptr;
};

class ByteStream;

/// Behaves as weir_file says.
class FileReader {
 public:
  /// `settings` must outlive this.
  FileReader(std::unique_ptr<ReadableFile> file, std::string name, const InputSettings& settings);
  FileReader(const FileReader&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  ~FileReader();

  /// Only where read_at() works.
  std::optional<std::uint64_t> length() const { return length_; }

  struct Read {
    std::size_t count;
    bool ended;
  };
  Read read(std::span<char> into);
  void read_at(std::uint64_t offset, std::span<char> into) const;
  void expect(std::uint64_t offset, std::uint64_t count) const { file_->expect(start_ + offset, count); }

 private:
  void find_start(std::uint64_t size);
  Read read_stream(std::span<char> into);

  std::unique_ptr<ReadableFile> file_;
  std::string name_;
  const InputSettings& settings_;

  std::optional<std::uint64_t> length_;
  std::uint64_t start_ = 0;  // Past a byte order mark.
  std::uint64_t position_ = 0;

  std::unique_ptr<ByteStream> stream_;
  std::uint64_t line_ = 1;
  bool was_idle_ = true;
};

}  // namespace weir::core
