#include "sharding/frame_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <random>
#include <thread>

namespace weir::core {
namespace {

using Frame = FrameReader::Frame;

// A Frame is stored as it lies in memory, without its offset.
static_assert(std::endian::native == std::endian::little && sizeof(Frame) == 24);
constexpr std::size_t head_bytes = sizeof(Frame) - sizeof(Frame::offset);

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::uint32_t checksum_of(const Frame& frame, std::string_view bytes, std::uint32_t seed) {
  return checksum(bytes, checksum(bytes_of(frame).substr(0, offsetof(Frame, checksum)), seed));
}

}  // namespace

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // To zlib, a null pointer means "start again".
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string random_name() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

void wait_for_lock(const Descriptor& file, const WhileWaiting& waiting) {
  while (true) {
    const bool is_locked = file.try_lock();
    if (is_locked) return;
    waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void Draft::remove_abandoned(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".part") fs::remove(entry.path(), ignored);
  }
}

Draft::Draft(fs::path target) : target_(std::move(target)), path_(target_) {
  path_ += "." + random_name() + ".part";
  file_ = Descriptor::create(path_, target_.string());
}

Draft::~Draft() {
  file_.reset();
  std::error_code gone;
  fs::remove(path_, gone);
}

bool Draft::publish(IfThere if_there) {
  file_->sync();
  file_.reset();
  std::error_code error;
  // A link never replaces. Where there are no links the last to finish wins, with the same contents.
  if (if_there == IfThere::Keep) fs::create_hard_link(path_, target_, error);
  const bool has_no_links = error && error != std::errc::file_exists;
  if (if_there == IfThere::Replace || has_no_links) {
    fs::rename(path_, target_, error);
    if (error) throw failure("can't be written: " + error.message()).in_file(target_.string());
  }
  Descriptor::open(target_.parent_path()).sync();
  return error != std::errc::file_exists;
}

void FrameWriter::add(std::size_t tag, std::string_view bytes) {
  Frame frame{size_, bytes.size(), static_cast<std::uint32_t>(tag), 0};
  frame.checksum = checksum_of(frame, bytes, seed_);
  draft_.write(bytes_of(frame).substr(sizeof frame.offset));
  draft_.write(bytes);
  size_ += head_bytes + bytes.size();
}

bool FrameWriter::publish(std::string_view summary, Draft::IfThere if_there) {
  const std::uint64_t offset = size_;
  add(0, summary);
  draft_.write(bytes_of(offset));
  return draft_.publish(if_there);
}

FrameReader::FrameReader(FramePath where)
    : where_(std::move(where)), file_(Descriptor::open(where_.path)), seed_(checksum(where_.identity)) {
  const std::uint64_t size = file_.facts().size;
  if (size < sizeof end_) fail();
  const std::uint64_t last = size - sizeof end_;
  file_.read_at(last, reinterpret_cast<char*>(&end_), sizeof end_);
  const Frame frame = frame_at(end_, last);
  if (end_ + head_bytes + frame.size != last) fail();
  summary_ = read(frame);
}

void FrameReader::fail() const { throw Error(where_.damaged); }

Frame FrameReader::frame_at(std::uint64_t offset, std::uint64_t end) const {
  if (offset > end || end - offset < head_bytes) fail();
  Frame frame{offset, 0, 0, 0};
  file_.read_at(offset, reinterpret_cast<char*>(&frame) + sizeof offset, head_bytes);
  if (frame.size > end - offset - head_bytes) fail();
  return frame;
}

Frame FrameReader::next() {
  const Frame frame = frame_at(next_, end_);
  next_ += head_bytes + frame.size;
  return frame;
}

Buffer FrameReader::read(const Frame& frame) const {
  Buffer bytes;
  bytes.resize(static_cast<std::size_t>(frame.size));
  if (!bytes.empty()) file_.read_at(frame.offset + head_bytes, bytes.data(), bytes.size());
  if (checksum_of(frame, bytes.view(), seed_) != frame.checksum) fail();
  return bytes;
}

}  // namespace weir::core
