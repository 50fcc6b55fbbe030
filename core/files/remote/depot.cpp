#include "files/remote/depot.hpp"

#include <algorithm>

namespace weir::core {
namespace {

class DepotScratch final : public ScratchFile {
 public:
  explicit DepotScratch(Depot& depot) : depot_(depot) {}

  FileFacts facts() const override {
    const std::scoped_lock lock(mutex_);
    return {.is_regular = true, .size = size_};
  }

  std::optional<std::size_t> read(std::span<char> /*into*/) override {
    throw bug("a scratch file is read by offset");
  }

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    while (!into.empty()) {
      const Extents::Extent extent = extent_at(offset);
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(extent.size, into.size()));
      depot_.read_at(extent.place, into.first(count));
      offset += count;
      into = into.subspan(count);
    }
  }

  void write(std::string_view bytes) override {
    if (bytes.empty()) return;
    const std::scoped_lock lock(mutex_);
    extents_.add(size_, {depot_.add(bytes), bytes.size()});
    size_ += bytes.size();
  }

 private:
  Extents::Extent extent_at(std::uint64_t offset) const {
    const std::scoped_lock lock(mutex_);
    const auto extent = extents_.find(offset);
    if (!extent) throw bug("a scratch file was read past its end");
    return *extent;
  }

  Depot& depot_;
  mutable std::mutex mutex_;
  Extents extents_;
  std::uint64_t size_ = 0;
};

}  // namespace

std::uint64_t Depot::add(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = local_.scratch();
  if (is_torn_) size_ = file_->facts().size;
  is_torn_ = true;
  file_->write(bytes);
  is_torn_ = false;
  return std::exchange(size_, size_ + bytes.size());
}

std::unique_ptr<ScratchFile> Depot::scratch() { return std::make_unique<DepotScratch>(*this); }

std::optional<Extents::Extent> Extents::find(std::uint64_t offset) const {
  const auto after = by_offset_.upper_bound(offset);
  if (after == by_offset_.begin()) return std::nullopt;
  const auto& [start, extent] = *std::prev(after);
  const std::uint64_t skipped = offset - start;
  if (skipped >= extent.size) return std::nullopt;
  return Extent{extent.place + skipped, extent.size - skipped};
}

}  // namespace weir::core
