// The binary files of a plan's folder, which appear whole or not at all and show any damage.
//
//   file  = frame... summary offset    The summary is one more frame, and `offset` (8 bytes) says where.
//   frame = size tag checksum bytes    Of 8, 4, 4 and `size` bytes. Numbers are little-endian.
//
// The checksum is the CRC-32 of the file's identity, the frame's offset, size and tag, and its bytes. So a
// frame counts only in its own place, in its own file, in its own plan.
#pragma once

#include <weir/buffer.hpp>
#include <weir/error.hpp>

#include "platform/descriptor.hpp"

namespace weir::core {

/// Goes on from the checksum of the bytes `before`.
std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);

/// 16 random hexadecimal digits.
std::string random_name();

/// `waiting` may throw, to give up.
void wait_for_lock(const Descriptor& file, const WhileWaiting& waiting);

struct FramePath {
  fs::path path;
  std::string identity;
  Error damaged;  // Thrown where it is.
};

/// A file written under a name of its own beside its target, and removed unless it is published.
class Draft {
 public:
  /// Removes those that were left by a kill. Nobody may be writing one in that folder.
  static void remove_abandoned(const fs::path& folder);

  explicit Draft(fs::path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void write(std::string_view bytes) const { file_->write(bytes); }

  enum class IfThere : std::uint8_t { Replace, Keep };
  /// Makes it last, and gives it the target's name. Gives false if that is kept for another.
  bool publish(IfThere if_there = IfThere::Replace);

 private:
  fs::path target_;
  fs::path path_;
  std::optional<Descriptor> file_;
};

class FrameWriter {
 public:
  explicit FrameWriter(const FramePath& where) : draft_(where.path), seed_(checksum(where.identity)) {}

  void add(std::size_t tag, std::string_view bytes);
  bool publish(std::string_view summary, Draft::IfThere if_there = Draft::IfThere::Replace);

 private:
  Draft draft_;
  std::uint32_t seed_;
  std::uint64_t size_ = 0;
};

class FrameReader {
 public:
  struct Frame {
    std::uint64_t offset;
    std::uint64_t size;
    std::uint32_t tag;
    std::uint32_t checksum;
  };

  /// Checks only the summary, which shows a file that was cut short.
  explicit FrameReader(FramePath where);

  std::string_view summary() const { return summary_.view(); }

  bool is_at_end() const { return next_ == end_; }
  /// Where the next frame is; the file is damaged if there is none. Only read() checks it.
  Frame next();
  /// Any thread may call this.
  Buffer read(const Frame& frame) const;

  [[noreturn]] void fail() const;

 private:
  Frame frame_at(std::uint64_t offset, std::uint64_t end) const;

  FramePath where_;
  Descriptor file_;
  std::uint32_t seed_;
  std::uint64_t next_ = 0;
  std::uint64_t end_ = 0;  // Where the summary starts.
  Buffer summary_;
};

}  // namespace weir::core
