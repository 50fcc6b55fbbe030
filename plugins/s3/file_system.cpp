#include "s3/file_system.hpp"

#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/HeadBucketRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <fmt/core.h>

#include "s3/download.hpp"
#include "s3/upload.hpp"

namespace weir::s3 {
namespace {

namespace model = Aws::S3::Model;

/// A listing may have milliseconds, and a HEAD has none.
StoredEntry object_entry(std::int64_t length, const Aws::Utils::DateTime& modified, const std::string& tag) {
  return {.length = length, .modified = modified.Seconds() * 1'000'000, .version = version_of(tag)};
}

model::ListObjectsV2Request listing_of(const Service& service, const Address& folder) {
  auto request = service.request_for<model::ListObjectsV2Request>(folder);
  request.SetPrefix(folder.key.empty() ? "" : folder.key + "/");
  request.SetDelimiter("/");
  return request;
}

}  // namespace

Description S3FileSystem::describe() {
  Description description("s3",
                          "Reads and writes objects at s3:// URLs, on AWS or any server like it.\n"
                          "What its options leave out comes from where AWS's own programs take it.");
  Service::declare(description);
  return description.schemes({"s3"}).example(R"({"region": "eu-north-1", "profile": "lake"})");
}

std::optional<StoredEntry> S3FileSystem::stat(const std::string& url) {
  const Address address(url);
  std::optional<StoredEntry> object;
  std::optional<S3Error> denial;
  if (!address.key.empty()) {
    const auto head =
        service_.try_call(&S3Client::HeadObject, service_.request_for<model::HeadObjectRequest>(address));
    if (head.IsSuccess()) {
      const auto& found = head.GetResult();
      object = object_entry(found.GetContentLength(), found.GetLastModified(), found.GetETag());
      if (object->length > 0U) return object;
    } else if (status_of(head.GetError()) / 100 != 4) {
      throw service_.refusal(address.bucket, head.GetError());
    } else if (status_of(head.GetError()) != 404) {
      denial = head.GetError();
    }
  }
  // It may be a folder. And the answer to a HEAD has no body, so only this tells why one was refused.
  auto request = listing_of(service_, address);
  request.SetMaxKeys(1);
  const auto listing = service_.try_call(&S3Client::ListObjectsV2, request);
  if (!listing.IsSuccess()) {
    if (object) return object;
    throw service_.refusal(address.bucket, listing.GetError());
  }
  const bool has_children =
      !listing.GetResult().GetContents().empty() || !listing.GetResult().GetCommonPrefixes().empty();
  if (has_children || address.key.empty()) return StoredEntry{.is_folder = true};
  if (denial) throw service_.refusal(address.bucket, *denial);
  return object;
}

std::vector<StoredEntry> S3FileSystem::list(const std::string& url) {
  auto request = listing_of(service_, Address(url));
  const std::size_t start = request.GetPrefix().size();
  std::vector<StoredEntry> entries;
  while (true) {
    const auto page = service_.call(&S3Client::ListObjectsV2, request);
    for (const model::Object& object : page.GetContents()) {
      StoredEntry entry = object_entry(object.GetSize(), object.GetLastModified(), object.GetETag());
      entry.name = object.GetKey().substr(start);
      const bool marks_folder = entry.name.empty() || entry.name.ends_with('/');
      if (!marks_folder) entries.push_back(std::move(entry));
    }
    for (const model::CommonPrefix& folder : page.GetCommonPrefixes()) {
      const std::string& prefix = folder.GetPrefix();
      const std::string name = prefix.substr(start, prefix.size() - start - 1);
      if (name.empty()) {
        service_.services().warn(fmt::format("{}: left out the keys under {}, which has two slashes in a row",
                                             url, quote(prefix)));
      } else {
        entries.push_back({.name = name, .is_folder = true});
      }
    }
    if (!page.GetIsTruncated()) return entries;
    const std::string& token = page.GetNextContinuationToken();
    if (token.empty() || token == request.GetContinuationToken())
      throw failure("the server cut its listing short, and gave no way to go on");
    request.SetContinuationToken(token);
  }
}

void S3FileSystem::read(const ReadRequest& request, const ByteOutput& out) {
  download(service_, request, out);
}

/// Some servers make a bucket for any upload, so a misspelt name would go unseen.
void S3FileSystem::check_bucket(const Address& address) {
  const std::scoped_lock lock(mutex_);
  if (checked_buckets_.contains(address.bucket)) return;
  const auto head =
      service_.try_call(&S3Client::HeadBucket, service_.request_for<model::HeadBucketRequest>(address));
  // Credentials that may only write are refused here.
  if (!head.IsSuccess() && status_of(head.GetError()) != 403) {
    S3Error error = head.GetError();
    if (status_of(error) == 404) error.SetExceptionName("NoSuchBucket");
    throw service_.refusal(address.bucket, error);
  }
  checked_buckets_.insert(address.bucket);
}

std::unique_ptr<Upload> S3FileSystem::create(const std::string& url) {
  const Address address(url);
  if (address.key.empty()) throw mistake("it names a bucket, and no object in it");
  check_bucket(address);
  return std::make_unique<MultipartUpload>(service_, address);
}

void S3FileSystem::commit_ticket(const std::string& url, const std::string& ticket) {
  MultipartUpload(service_, Address(url), ticket).commit();
}

void S3FileSystem::abort_ticket(const std::string& url, const std::string& ticket) {
  MultipartUpload(service_, Address(url), ticket).abort();
}

void S3FileSystem::remove(const std::string& url) {
  service_.call(&S3Client::DeleteObject, service_.request_for<model::DeleteObjectRequest>(Address(url)));
}

void S3FileSystem::move(const std::string& from, const std::string& version, const std::string& to) {
  const Address source(from);
  auto copy = service_.request_for<model::CopyObjectRequest>(Address(to));
  copy.SetCopySource(source.bucket + "/" + source.key);
  const auto copied = service_.try_call(
      &S3Client::CopyObject, model::CopyObjectRequest(copy).WithCopySourceIfMatch('"' + version + '"'));
  if (!copied.IsSuccess()) {
    // SeaweedFS holds an upload of one part to another tag than the one that it shows.
    const bool is_misjudged =
        status_of(copied.GetError()) == 412 && stat(from).value_or(StoredEntry()).version == version;
    if (!is_misjudged) throw service_.refusal(source.bucket, copied.GetError());
    service_.call(&S3Client::CopyObject, copy);
  }

  // Not every server heeds a condition on a delete.
  const auto now = stat(from);
  if (now && now->version != version) throw failure("the object changed just as it was moved, so it stays");
  auto removal = service_.request_for<model::DeleteObjectRequest>(source);
  removal.SetIfMatch('"' + version + '"');
  const auto outcome = service_.try_call(&S3Client::DeleteObject, removal);
  if (outcome.IsSuccess() || status_of(outcome.GetError()) == 404) return;
  if (status_of(outcome.GetError()) != 501) throw service_.refusal(source.bucket, outcome.GetError());
  remove(from);
}

}  // namespace weir::s3
