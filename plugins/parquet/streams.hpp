// The host's files as Arrow's streams.
#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>
#include <arrow/util/future.h>

#include <exception>
#include <mutex>
#include <weir/services.hpp>
#include "blocks/seekable.hpp"

namespace weir::pq {

/// Carries what the host throws, such as a full disk or a stop, past Arrow, which would reduce it to text.
class HostFailure {
 public:
  template <class Body>
  arrow::Status guard(Body body) {
    try {
      body();
      return arrow::Status::OK();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!thrown_) thrown_ = std::current_exception();  // A later one may only be the stop that it caused.
      return arrow::Status::IOError("the host failed");
    }
  }

  void rethrow_if_any() {
    const std::lock_guard lock(mutex_);
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr thrown_;
};

/// An input that several threads may read at once.
class InputStream : public arrow::io::RandomAccessFile {
 public:
  explicit InputStream(weir::Seekable input)
      : file_(std::move(input.file)), length_(static_cast<std::int64_t>(input.length)) {}

  /// See File::expect().
  void expect(std::int64_t position, std::int64_t count) const {
    file_.expect(position, available(position, count));
  }

  std::int64_t length() const { return length_; }
  HostFailure& failure() { return failure_; }

  using RandomAccessFile::ReadAt;
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position, std::int64_t count) override;
  // Arrow would read on a thread of its own, which after a failure may outlast the step and its file.
  using Reading = arrow::Future<std::shared_ptr<arrow::Buffer>>;
  using RandomAccessFile::ReadAsync;
  Reading ReadAsync(const arrow::io::IOContext& /*context*/, std::int64_t position, std::int64_t count,
                    bool allows_short_read) override {
    return Reading::MakeFinished(ReadAt(position, count, allows_short_read));
  }
  Reading ReadAsync(const arrow::io::IOContext& /*context*/, std::int64_t position,
                    std::int64_t count) override {
    return Reading::MakeFinished(ReadAt(position, count));
  }

  arrow::Result<std::int64_t> GetSize() override { return length_; }
  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override;
  arrow::Status Seek(std::int64_t position) override;
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::int64_t available(std::int64_t position, std::int64_t count) const;
  /// Moves past up to `count` bytes, and gives where they start.
  std::int64_t pass(std::int64_t count);

  File file_;
  std::int64_t length_ = 0;
  std::int64_t position_ = 0;
  HostFailure failure_;
};

class OutputStream : public arrow::io::OutputStream {
 public:
  explicit OutputStream(File file) : file_(std::move(file)) {}

  HostFailure& failure() { return failure_; }

  using Writable::Write;
  arrow::Status Write(const void* bytes, std::int64_t count) override;
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override;
  bool closed() const override { return !file_; }

 private:
  std::optional<File> file_;
  std::int64_t position_ = 0;
  HostFailure failure_;
};

}  // namespace weir::pq
