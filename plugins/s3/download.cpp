#include "s3/download.hpp"

#include <aws/core/http/HttpResponse.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <fmt/core.h>

#include <sstream>

namespace weir::s3 {
namespace {

Error changed_object() {
  return failure("the object changed while it was read").with_hint("run the job again once it is complete");
}

/// The SDK writes any answer's body here. An object's bytes are passed on as they come, and an error is kept
/// for the SDK to read.
class Receiver final : public std::stringbuf {
 public:
  Receiver(const ReadRequest& wanted, const ByteOutput& out) : wanted_(wanted), out_(out) {}

  std::uint64_t given() const { return given_; }

  void begin_attempt() {
    is_object_ = false;
    str({});
  }

  void see_head(const Aws::Http::HttpResponse& response) {
    const auto header = [&](const char* name) {
      return response.HasHeader(name) ? response.GetHeader(name) : "";
    };
    const int status = static_cast<int>(response.GetResponseCode());
    if (status / 100 != 2) return;
    is_object_ = true;
    const std::uint64_t next = wanted_.offset + given_;
    const bool is_in_place =
        status == 206 ? header("content-range").starts_with(fmt::format("bytes {}-", next)) : next == 0;
    if (!is_in_place)
      thrown_ = std::make_exception_ptr(failure("the server sent another range than it was asked for"));
    // Not every server heeds If-Match.
    if (version_of(header("etag")) != wanted_.version) thrown_ = std::make_exception_ptr(changed_object());
  }

  void rethrow_if_failed() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    if (!is_object_) return std::stringbuf::xsputn(bytes, count);
    if (thrown_) return 0;
    try {
      out_.write({bytes, static_cast<std::size_t>(count)});
    } catch (...) {
      thrown_ = std::current_exception();
      return 0;
    }
    given_ += count;
    return count;
  }

  const ReadRequest& wanted_;
  const ByteOutput& out_;
  std::uint64_t given_ = 0;
  bool is_object_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

std::string version_of(std::string tag) {
  std::erase(tag, '"');
  return tag;
}

void download(Service& service, const ReadRequest& wanted, const ByteOutput& out) {
  const Address address(wanted.path);
  const std::uint64_t count = wanted.count.value();
  Receiver receiver(wanted, out);
  auto request = service.request_for<Aws::S3::Model::GetObjectRequest>(address);
  request.SetIfMatch('"' + wanted.version + '"');
  request.SetResponseStreamFactory([&] { return Aws::New<Aws::IOStream>("weir", &receiver); });
  request.SetHeadersReceivedEventHandler(
      [&](const Aws::Http::HttpRequest*, Aws::Http::HttpResponse* response) {
        receiver.see_head(*response);
      });

  Retries retries = service.retries();
  const auto outcome = service.persist(address.bucket, retries, [&](const S3Client& client) {
    const std::uint64_t before = receiver.given();
    receiver.begin_attempt();
    request.SetRange(fmt::format("bytes={}-{}", wanted.offset + before, wanted.offset + count - 1));
    auto attempt = client.GetObject(request);
    receiver.rethrow_if_failed();
    if (receiver.given() > before) retries.note_progress();
    if (receiver.given() == count) return decltype(attempt)(Aws::S3::Model::GetObjectResult());
    return attempt;
  });
  if (outcome.IsSuccess()) return;
  const int status = status_of(outcome.GetError());
  if (status == 404 || status == 416) throw changed_object();
  throw service.refusal(address.bucket, outcome.GetError());
}

}  // namespace weir::s3
