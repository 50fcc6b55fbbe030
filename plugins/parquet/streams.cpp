#include "parquet/streams.hpp"

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>

#include <weir/buffer.hpp>

namespace weir::pq {

// A damaged file may ask for anything.
std::int64_t InputStream::available(std::int64_t position, std::int64_t count) const {
  return position < 0 || position > length_ ? 0 : std::clamp<std::int64_t>(count, 0, length_ - position);
}

arrow::Result<std::int64_t> InputStream::ReadAt(std::int64_t position, std::int64_t count, void* out) {
  count = available(position, count);
  if (count == 0) return count;
  ARROW_RETURN_NOT_OK(failure_.guard([&] { file_.read_at(position, static_cast<char*>(out), count); }));
  return count;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> InputStream::ReadAt(std::int64_t position, std::int64_t count) {
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                        arrow::AllocateBuffer(available(position, count), arrow::system_memory_pool()));
  ARROW_RETURN_NOT_OK(ReadAt(position, count, buffer->mutable_data()));
  return buffer;
}

std::int64_t InputStream::pass(std::int64_t count) {
  const std::int64_t start = position_;
  position_ += available(start, count);
  return start;
}

arrow::Result<std::int64_t> InputStream::Read(std::int64_t count, void* out) {
  return ReadAt(pass(count), count, out);
}

arrow::Result<std::shared_ptr<arrow::Buffer>> InputStream::Read(std::int64_t count) {
  return ReadAt(pass(count), count);
}

arrow::Status InputStream::Seek(std::int64_t position) {
  position_ = position;
  return arrow::Status::OK();
}

arrow::Status OutputStream::Write(const void* bytes, std::int64_t count) {
  if (!file_) return arrow::Status::IOError("the file is closed");
  position_ += count;
  return failure_.guard(
      [&] { file_->write({static_cast<const char*>(bytes), static_cast<std::size_t>(count)}); });
}

arrow::Status OutputStream::Close() {
  file_.reset();
  return arrow::Status::OK();
}

}  // namespace weir::pq
