#include "files/remote/remote_file.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

namespace weir::core {
namespace {

/// Every file's end is looked at first, and this much holds most footers and archives' directories.
constexpr std::uint64_t end_bytes = std::uint64_t{64} << 10;
constexpr std::uint64_t least_ahead = std::uint64_t{256} << 10;
constexpr std::uint64_t most_ahead = 8 * LocalCopy::piece_bytes;

std::uint64_t start_of_end(const LocalCopy& copy) { return copy.size() - std::min(copy.size(), end_bytes); }

class RemoteFile final : public ReadableFile {
 public:
  RemoteFile(std::shared_ptr<LocalCopy> copy, const FileFacts& facts, Reading reading)
      : copy_(std::move(copy)), facts_(facts), reading_(reading) {
    ask_for_start(*copy_, reading);
  }

  FileFacts facts() const override { return facts_; }

  std::optional<std::size_t> read(std::span<char> into) override {
    into = into.first(std::min<std::uint64_t>(into.size(), facts_.size - position_));
    read_at(position_, into);
    position_ += into.size();
    return into.size();
  }

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    copy_->ask(offset, fetched_up_to(offset + into.size()));
    read_ += into.size();
    copy_->read_at(offset, into);
  }

  void expect(std::uint64_t offset, std::uint64_t count) const override {
    is_told_ = true;
    copy_->ask(offset, offset + count);
  }

 private:
  /// A reader that says nothing of its plans is taken to go on, the further the more it has read.
  std::uint64_t fetched_up_to(std::uint64_t end) const {
    if (is_told_) return end;
    const std::uint64_t ahead =
        reading_ == Reading::Whole ? most_ahead : std::clamp(4 * read_, least_ahead, most_ahead);
    // In steps, or each small read would send for as little again.
    const std::uint64_t step = std::max(least_ahead, std::bit_floor(ahead / 8));
    return (end + ahead + step - 1) / step * step;
  }

  std::shared_ptr<LocalCopy> copy_;
  FileFacts facts_;
  Reading reading_;
  std::uint64_t position_ = 0;
  mutable std::atomic<std::uint64_t> read_ = 0;
  mutable std::atomic<bool> is_told_ = false;
};

}  // namespace

std::uint64_t ask_for_start(LocalCopy& copy, Reading reading) {
  const std::uint64_t start = reading == Reading::Whole ? std::min(copy.size(), LocalCopy::piece_bytes) : 0;
  copy.ask(0, start);
  copy.ask(start_of_end(copy), copy.size());
  return std::max(start, end_bytes);
}

std::unique_ptr<ReadableFile> open_copy(std::shared_ptr<LocalCopy> copy, const FileFacts& facts,
                                        Reading reading) {
  return std::make_unique<RemoteFile>(std::move(copy), facts, reading);
}

}  // namespace weir::core
