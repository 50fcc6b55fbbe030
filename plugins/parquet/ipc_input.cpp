#include "parquet/ipc_input.hpp"

#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include "parquet/from_arrow.hpp"
#include "parquet/status.hpp"

namespace weir::pq {
namespace {

constexpr std::string_view file_magic = "ARROW1";

}  // namespace

/// A file from its start on, whose first bytes can be looked at beforehand.
class IpcInput::Bytes final : public arrow::io::InputStream {
 public:
  explicit Bytes(File file) : file_(std::move(file)) {
    start_.resize(file_magic.size());
    start_.resize(fill({start_.data(), start_.size()}));
  }

  const std::string& start() const { return start_; }
  bool has_ended_early() const { return has_ended_early_; }
  HostFailure& failure() { return failure_; }

  /// All of it, for the file format, which is read from its end.
  weir::Seekable to_seekable(Services services) {
    if (!file_.can_seek()) return copy_of_rest(services, file_, start_);
    const std::uint64_t length = file_.length();
    return {std::move(file_), length};
  }

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    const std::span<char> into(static_cast<char*>(out), count);
    std::size_t got = start_.copy(into.data(), into.size());
    start_.erase(0, got);
    ARROW_RETURN_NOT_OK(failure_.guard([&] { got += fill(into.subspan(got)); }));
    if (got < into.size()) has_ended_early_ = true;
    position_ += static_cast<std::int64_t>(got);
    return got;
  }

  /// A damaged stream may ask for anything, so the buffer grows only with what comes.
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    constexpr std::int64_t first_step = std::int64_t{16} << 20;
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::ResizableBuffer> buffer,
                          arrow::AllocateResizableBuffer(0, arrow::system_memory_pool()));
    while (buffer->size() < count && !has_ended_early_) {
      const std::int64_t have = buffer->size();
      ARROW_RETURN_NOT_OK(buffer->Resize(std::min(count, std::max(first_step, 2 * have))));
      ARROW_ASSIGN_OR_RAISE(const std::int64_t got,
                            Read(buffer->size() - have, buffer->mutable_data() + have));
      ARROW_RETURN_NOT_OK(buffer->Resize(have + got));
    }
    return buffer;
  }

  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::size_t fill(std::span<char> into) {
    std::size_t count = 0;
    for (File::Read got{}; count < into.size() && !got.ended; count += got.count)
      got = file_.read(into.data() + count, into.size() - count);
    return count;
  }

  File file_;
  std::string start_;
  std::int64_t position_ = 0;
  bool has_ended_early_ = false;
  HostFailure failure_;
};

template <class Body>
auto IpcInput::guard(Body body) {
  try {
    return body();
  } catch (const std::exception&) {
    if (bytes_) bytes_->failure().rethrow_if_any();
    if (seekable_) seekable_->failure().rethrow_if_any();
    explain_damage("Arrow", path_);
  }
}

IpcInput::IpcInput(Services services, std::string path) : path_(std::move(path)) {
  guard([&] {
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.use_threads = false;
    options.memory_pool = arrow::system_memory_pool();
    options.ensure_alignment = arrow::ipc::Alignment::k64ByteAlignment;
    bytes_ = std::make_shared<Bytes>(services.open(path_));
    if (bytes_->start().starts_with("FEA1"))
      throw failure("it is of Feather's first version, which weir doesn't read")
          .with_hint("save it again as version 2");
    if (bytes_->start() == file_magic) {
      seekable_ = std::make_shared<InputStream>(bytes_->to_seekable(services));
      file_ = ok(arrow::ipc::RecordBatchFileReader::Open(seekable_, options));
    } else {
      stream_ = ok(arrow::ipc::RecordBatchStreamReader::Open(bytes_, options));
    }
    schema_ = schema_of(file_ ? *file_->schema() : *stream_->schema());
  });
}

std::shared_ptr<arrow::RecordBatch> IpcInput::next() {
  return guard([&] {
    std::shared_ptr<arrow::RecordBatch> batch;
    if (stream_) {
      batch = ok(stream_->Next());
      // Arrow takes a stream that is cut off between two batches for a whole one.
      if (!batch && bytes_->has_ended_early())
        throw std::runtime_error("the stream ends before its end mark");
    } else if (next_batch_ < file_->num_record_batches()) {
      batch = ok(file_->ReadRecordBatch(next_batch_));
      ++next_batch_;
    }
    if (batch) ok(batch->ValidateFull());
    return batch;
  });
}

}  // namespace weir::pq
