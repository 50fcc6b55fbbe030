#include "files/steady_file.hpp"

#include <fmt/core.h>
#include <isa-l/crc.h>

#include <algorithm>

namespace weir::core {
namespace {

constexpr std::uint64_t checked_block_bytes = std::uint64_t{64} << 10;
constexpr std::uint64_t tail_bytes = 4096;

std::uint32_t crc_of(std::span<char> bytes, std::uint32_t before = 0) {
  return crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), before);
}

/// Of the last bytes before `end`.
std::uint32_t crc_of_tail(const ReadableFile& file, std::uint64_t end) {
  std::string tail(std::min(end, tail_bytes), '\0');
  file.read_at(end - tail.size(), tail);
  return crc_of(tail);
}

class SteadyFile final : public ReadableFile {
 public:
  SteadyFile(std::unique_ptr<ReadableFile> file, std::string name, std::shared_ptr<FirstSight> sight)
      : file_(std::move(file)), name_(std::move(name)), sight_(std::move(sight)) {
    sight_->meet(*file_, name_);
  }

  FileFacts facts() const override { return {.is_regular = true, .size = sight_->size()}; }

  std::optional<std::size_t> read(std::span<char> into) override {
    if (sight_->size() == 0) return read_sizeless(into);
    const auto count =
        static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), sight_->size() - position_));
    if (count > 0) read_at(position_, into.first(count));
    position_ += count;
    return count;
  }

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    try {
      file_->read_at(offset, into);
    } catch (const Error&) {
      sight_->check(*file_, name_);
      throw;
    }
    sight_->vouch_for(*file_, name_, offset, into);
  }

  void expect(std::uint64_t offset, std::uint64_t count) const override { file_->expect(offset, count); }

 private:
  /// Files that the kernel makes up claim no size, however many bytes they give. Any other was empty.
  std::optional<std::size_t> read_sizeless(std::span<char> into) {
    const std::optional<std::size_t> count = file_->read(into);
    return file_->facts().size == 0 ? count : 0;
  }

  std::unique_ptr<ReadableFile> file_;
  std::string name_;
  std::shared_ptr<FirstSight> sight_;
  std::uint64_t position_ = 0;
};

class FirstBytes final : public ReadableFile {
 public:
  FirstBytes(std::unique_ptr<ReadableFile> file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

  FileFacts facts() const override { return {.is_regular = true, .size = size_}; }

  std::optional<std::size_t> read(std::span<char> into) override {
    into = into.first(std::min<std::uint64_t>(into.size(), size_ - position_));
    if (!into.empty()) read_at(position_, into);
    position_ += into.size();
    return into.size();
  }

  void read_at(std::uint64_t offset, std::span<char> into) const override { file_->read_at(offset, into); }

 private:
  std::unique_ptr<ReadableFile> file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
};

}  // namespace

void FirstSight::meet(const ReadableFile& file, const std::string& name) {
  const FileFacts now = file.facts();
  const std::scoped_lock lock(mutex_);
  if (first_.is_regular) {
    judge(file, name, now);
    return;
  }
  tail_checksum_ = crc_of_tail(file, now.size);
  first_ = now;
  judged_ = now;
}

bool FirstSight::has_met() const {
  const std::scoped_lock lock(mutex_);
  return first_.is_regular;
}

std::uint64_t FirstSight::known_bytes() const {
  const std::scoped_lock lock(mutex_);
  return known_;
}

Digest FirstSight::digest() const {
  const std::scoped_lock lock(mutex_);
  if (whole_digest_) return *whole_digest_;
  return hasher_ ? hasher_->digest() : Hasher().digest();
}

void FirstSight::check(const ReadableFile& file, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  judge(file, name, file.facts());
}

void FirstSight::vouch_for(const ReadableFile& file, const std::string& name, std::uint64_t offset,
                           std::span<char> bytes) {
  // A write moves the times before it moves a byte, so looking after the read misses none.
  const bool has_moved = file.facts() != first_;
  const std::scoped_lock lock(mutex_);
  const std::uint64_t known_before = known_;
  if (has_moved) {
    judge(file, name, file.facts());
    restore(file, name, offset, bytes);
  }
  learn(offset, bytes);

  // There may be no second pass to show that the early blocks and the late ones are of the same file.
  const bool has_reached_end = known_before < known_ && known_ == first_.size;
  if (!has_moved || !has_reached_end) return;
  for (std::uint64_t block = 0; block < checksums_.size(); ++block) known_block(file, name, block);
}

void FirstSight::judge(const ReadableFile& file, const std::string& name, const FileFacts& now) {
  if (now == judged_ || first_.size == 0) return;
  if (now.size < first_.size) {
    throw changed_input(name, fmt::format("it had {} bytes, and has {}", first_.size, now.size));
  }
  // Bytes that have no checksum are trusted only where growth explains the change.
  const bool is_all_known = known_ == first_.size;
  if (!is_all_known && now.identity != first_.identity) throw changed_input(name, "it has been replaced");
  const bool is_rewritten = now.size == first_.size && now.modified != first_.modified;
  if (!is_all_known && is_rewritten) throw changed_input(name, "it has been written to");
  if (crc_of_tail(file, first_.size) != tail_checksum_) throw changed_input(name, "it has been rewritten");
  judged_ = now;
}

void FirstSight::learn(std::uint64_t offset, std::span<char> bytes) {
  if (offset > known_ || offset + bytes.size() <= known_) return;
  bytes = bytes.subspan(known_ - offset);
  if (hashing_ == Hashing::On) hash({bytes.data(), bytes.size()});
  while (!bytes.empty()) {
    const std::uint64_t in_block = known_ % checked_block_bytes;
    if (in_block == 0) checksums_.push_back(0);
    const auto count =
        static_cast<std::size_t>(std::min<std::uint64_t>(bytes.size(), checked_block_bytes - in_block));
    checksums_.back() = crc_of(bytes.first(count), checksums_.back());
    known_ += count;
    bytes = bytes.subspan(count);
  }
}

void FirstSight::hash(std::string_view next) {
  if (!hasher_) hasher_.emplace();
  hasher_->add(next);
  if (known_ + next.size() < first_.size) return;
  whole_digest_ = hasher_->digest();
  hasher_.reset();
}

/// Overwrites those of `bytes` that have checksums with a second reading, of whole blocks, that fits them.
void FirstSight::restore(const ReadableFile& file, const std::string& name, std::uint64_t offset,
                         std::span<char> bytes) const {
  const std::uint64_t end = std::min<std::uint64_t>(offset + bytes.size(), known_);
  for (std::uint64_t at = offset; at < end;) {
    const std::string block = known_block(file, name, at / checked_block_bytes);
    at += block.copy(bytes.data() + (at - offset), end - at, at % checked_block_bytes);
  }
}

/// Reads as much of a block as its checksum covers, and throws if that has changed.
std::string FirstSight::known_block(const ReadableFile& file, const std::string& name,
                                    std::uint64_t block) const {
  const std::uint64_t start = block * checked_block_bytes;
  std::string bytes(std::min(checked_block_bytes, known_ - start), '\0');
  file.read_at(start, bytes);
  if (crc_of(bytes) != checksums_[block]) throw changed_input(name, "it has been rewritten");
  return bytes;
}

std::unique_ptr<ReadableFile> steady(std::unique_ptr<ReadableFile> file, std::string name,
                                     std::shared_ptr<FirstSight> sight) {
  return std::make_unique<SteadyFile>(std::move(file), std::move(name), std::move(sight));
}

std::unique_ptr<ReadableFile> first_bytes_of(std::unique_ptr<ReadableFile> file, std::uint64_t bytes) {
  return std::make_unique<FirstBytes>(std::move(file), bytes);
}

Error changed_input(const std::string& name, const std::string& how) {
  return failure("the file changed while it was read: " + how)
      .in_file(name)
      .with_hint("run the job again once the file is complete");
}

}  // namespace weir::core
