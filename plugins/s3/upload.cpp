#include "s3/upload.hpp"

#include <aws/core/utils/UUID.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListMultipartUploadsRequest.h>
#include <aws/s3/model/ListPartsRequest.h>
#include <aws/s3/model/UploadPartRequest.h>
#include <fmt/core.h>
#include "bytes/packed.hpp"

namespace weir::s3 {
namespace {

namespace model = Aws::S3::Model;

constexpr const char* mark_name = "weir-upload";
constexpr std::size_t most_parts_under_way = 5;

}  // namespace

MultipartUpload::MultipartUpload(Service& service, Address address)
    : service_(service), address_(std::move(address)) {
  service_.client_for(address_.bucket);  // It starts the SDK, which the next line needs.
  mark_ = Aws::Utils::UUID::RandomUUID();
  auto request = service_.request_for<model::CreateMultipartUploadRequest>(address_);
  request.SetContinueRequestHandler(nullptr);  // An upload whose id never came could not be aborted.
  request.AddMetadata(mark_name, mark_);
  request.SetAdditionalCustomHeaderValue("connection", "close");
  Retries retries = service_.retries();
  bool has_orphans = false;
  const auto outcome = service_.persist(address_.bucket, retries, [&](const S3Client& /*client*/) {
    auto attempt =
        service_.client_for(address_.bucket, Service::Connections::UsedOnce).CreateMultipartUpload(request);
    const bool is_in_doubt = !attempt.IsSuccess() && status_of(attempt.GetError()) / 100 != 4;
    if (is_in_doubt) has_orphans = true;
    return attempt;
  });
  if (outcome.IsSuccess()) id_ = outcome.GetResult().GetUploadId();
  if (has_orphans) abort_orphans();
  if (!outcome.IsSuccess()) throw service_.refusal(address_.bucket, outcome.GetError());
}

MultipartUpload::MultipartUpload(Service& service, Address address, std::string_view ticket)
    : service_(service), address_(std::move(address)), is_ours_to_abort_(false) {
  service_.client_for(address_.bucket);  // It starts the SDK.
  Unpacker in(ticket);
  id_ = in.text();
  mark_ = in.text();
  while (!in.rest().empty()) tags_.emplace_back(in.text());
}

MultipartUpload::~MultipartUpload() {
  is_dropped_ = true;
  for (const auto& part : sending_) {
    if (part.valid()) part.wait();
  }
  if (is_ours_to_abort_) abort();
}

/// An upload may have 10,000 parts. These sizes reach S3's largest object, 5 TB.
std::size_t MultipartUpload::part_bytes() const {
  constexpr std::size_t first_size = std::size_t{8} << 20;
  constexpr std::size_t parts_of_one_size = 1000;
  return first_size << ((tags_.size() + sending_.size()) / parts_of_one_size);
}

void MultipartUpload::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const bool is_large = !sending_.empty();
    if (is_large) part_.reserve(part_bytes());
    const std::string_view fitting = bytes.substr(0, part_bytes() - part_.size());
    part_ += fitting;
    bytes.remove_prefix(fitting.size());
    if (part_.size() == part_bytes()) send_part();
  }
}

void MultipartUpload::send_part() {
  if (sending_.size() == most_parts_under_way) await_oldest_part();
  const int number = static_cast<int>(tags_.size() + sending_.size()) + 1;
  sending_.push_back(
      std::async(std::launch::async, [this, number, bytes = std::exchange(part_, {})]() mutable {
        std::string own = std::move(bytes);  // Freed when it has been sent, and not when its future is.
        return upload_part(number, own);
      }));
}

std::string MultipartUpload::upload_part(int number, std::string& bytes) {
  auto request = service_.request_for<model::UploadPartRequest>(address_);
  request.SetUploadId(id_);
  request.SetPartNumber(number);
  request.SetContentLength(std::ssize(bytes));
  Retries retries = service_.retries();
  const auto outcome = service_.persist(address_.bucket, retries, [&](const S3Client& client) {
    if (is_dropped_) throw Stopped{WEIR_CANCELLED};
    Aws::Utils::Stream::PreallocatedStreamBuf body(reinterpret_cast<unsigned char*>(bytes.data()),
                                                   bytes.size());
    request.SetBody(std::make_shared<Aws::IOStream>(&body));
    return client.UploadPart(request);
  });
  if (!outcome.IsSuccess()) throw service_.refusal(address_.bucket, outcome.GetError());
  return outcome.GetResult().GetETag();
}

void MultipartUpload::await_oldest_part() {
  tags_.push_back(sending_.front().get());
  sending_.pop_front();
}

void MultipartUpload::finish() {
  if (!part_.empty() || sending_.empty()) send_part();
  while (!sending_.empty()) await_oldest_part();
}

void MultipartUpload::commit() {
  model::CompletedMultipartUpload parts;
  for (std::size_t i = 0; i < tags_.size(); ++i)
    parts.AddParts(model::CompletedPart().WithPartNumber(static_cast<int>(i) + 1).WithETag(tags_[i]));
  auto request = service_.request_for<model::CompleteMultipartUploadRequest>(address_);
  request.SetUploadId(id_);
  request.SetMultipartUpload(std::move(parts));
  const auto outcome = service_.try_call(&S3Client::CompleteMultipartUpload, request);
  const bool is_committed = outcome.IsSuccess() || is_published();
  if (!is_committed) throw service_.refusal(address_.bucket, outcome.GetError());
  is_ours_to_abort_ = false;
}

std::string MultipartUpload::hand_over() {
  Packer ticket;
  ticket.text(id_).text(mark_);
  for (const std::string& tag : tags_) ticket.text(tag);
  is_ours_to_abort_ = false;
  return std::string(ticket.view());
}

/// After a commit that seemed to fail. If the object can't be asked, it may be.
bool MultipartUpload::is_published() {
  const auto head =
      service_.try_call(&S3Client::HeadObject, service_.request_for<model::HeadObjectRequest>(address_));
  if (!head.IsSuccess()) {
    if (status_of(head.GetError()) != 404) service_.services().published();
    return false;
  }
  const auto& metadata = head.GetResult().GetMetadata();
  const auto mark = metadata.find(mark_name);
  return mark != metadata.end() && mark->second == mark_;
}

/// A request whose answer was lost may have started an upload. It is one of this key's that has no parts.
void MultipartUpload::abort_orphans() {
  auto request = service_.request_for<model::ListMultipartUploadsRequest>(address_);
  request.SetPrefix(address_.key);
  try {
    const auto open = service_.call(&S3Client::ListMultipartUploads, request);
    for (const model::MultipartUpload& other : open.GetUploads()) {
      if (other.GetKey() != address_.key || other.GetUploadId() == id_) continue;
      auto parts = service_.request_for<model::ListPartsRequest>(address_);
      parts.SetUploadId(other.GetUploadId());
      if (service_.call(&S3Client::ListParts, parts).GetParts().empty()) abort(other.GetUploadId());
    }
  } catch (const Error& error) {
    if (!id_.empty()) warn_of_open_upload(error.message);
  } catch (const Stopped&) {
    warn_of_open_upload("the run was interrupted");
  }
}

/// It goes on when the run is cancelled, so it has short pauses of its own.
void MultipartUpload::abort(const std::string& id) {
  constexpr int most_attempts = 5;
  auto request = service_.request_for<model::AbortMultipartUploadRequest>(address_);
  request.SetContinueRequestHandler(nullptr);
  request.SetUploadId(id);
  for (int attempt = 1;; ++attempt) {
    const auto outcome = service_.client_for(address_.bucket).AbortMultipartUpload(request);
    if (outcome.IsSuccess() || status_of(outcome.GetError()) == 404) return;
    if (attempt == most_attempts) {
      warn_of_open_upload(service_.refusal(address_.bucket, outcome.GetError()).message);
      return;
    }
    std::this_thread::sleep_for(attempt * std::chrono::milliseconds(100));
  }
}

void MultipartUpload::warn_of_open_upload(const std::string& why) const {
  service_.services().warn(fmt::format("s3://{}/{}: an unfinished upload may be left open: {}",
                                       address_.bucket, address_.key, why));
}

}  // namespace weir::s3
