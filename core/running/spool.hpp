// A queue of byte strings that moves to a temporary file once it is more than small.
#pragma once

#include <weir/buffer.hpp>

#include "platform/descriptor.hpp"

namespace weir::core {

/// Everything that is pushed must be popped before anything more is pushed.
class Spool {
 public:
  void push(std::string_view record) {
    held_.push(std::uint64_t{record.size()});
    held_.append(record);
    if (held_.size() < held_bytes) return;
    if (!file_) file_ = Descriptor::scratch();
    file_->write(held_.view());
    written_ += held_.size();
    held_.clear();
  }

  /// The oldest record, valid until the next call; nothing once all have been popped.
  std::optional<std::string_view> pop() {
    if (!has(sizeof(std::uint64_t))) {
      *this = Spool();
      return std::nullopt;
    }
    std::uint64_t size = 0;
    std::memcpy(&size, next(sizeof size).data(), sizeof size);
    has(size);
    return next(size);
  }

 private:
  static constexpr std::size_t held_bytes = std::size_t{64} << 10;

  /// Whether `count` unread bytes are there to be brought into `read_`.
  bool has(std::size_t count) {
    if (read_.size() - used_ >= count) return true;
    Buffer fresh;
    fresh.append(read_.view().substr(used_));
    const auto more =
        static_cast<std::size_t>(std::min<std::uint64_t>(std::max(count, held_bytes), written_ - offset_));
    fresh.resize(fresh.size() + more);
    if (more > 0) file_->read_at(offset_, fresh.data() + fresh.size() - more, more);
    offset_ += more;
    if (offset_ == written_) fresh.append(std::exchange(held_, {}).view());
    read_ = std::move(fresh);
    used_ = 0;
    return read_.size() >= count;
  }

  std::string_view next(std::size_t count) {
    return read_.view().substr(std::exchange(used_, used_ + count), count);
  }

  std::optional<Descriptor> file_;
  std::uint64_t written_ = 0;
  Buffer held_;  // What follows the file.

  std::uint64_t offset_ = 0;
  Buffer read_;
  std::size_t used_ = 0;
};

}  // namespace weir::core
