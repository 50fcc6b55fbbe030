// The way to S3: credentials, regions, retries, and the words for its errors.
#pragma once

#include <aws/s3/S3Client.h>

#include <map>
#include <mutex>
#include <weir/description.hpp>

#include "retries/retries.hpp"

namespace weir::s3 {

using Aws::S3::S3Client;
using Aws::S3::S3Error;

struct Address {
  /// Of s3://BUCKET/KEY. Throws a mistake.
  explicit Address(const std::string& url);

  std::string bucket;
  std::string key;
};

inline int status_of(const S3Error& error) { return static_cast<int>(error.GetResponseCode()); }

/// Any thread may use it.
class Service {
 public:
  static void declare(Description& description);
  /// Throws a mistake. Makes no request.
  Service(const Options& options, Services services);

  Services services() const { return services_; }
  Retries retries() const { return {retries_, services_}; }

  /// Makes a request that has the bucket and the key of `address`, and ends if the run is cancelled.
  template <class Request>
  Request request_for(const Address& address) const {
    Request request;
    request.SetBucket(address.bucket);
    if constexpr (requires { request.SetKey(address.key); }) request.SetKey(address.key);
    request.SetContinueRequestHandler(
        [this](const Aws::Http::HttpRequest*) { return !services_.cancelled(); });
    return request;
  }

  /// Calls `attempt(client)` until its outcome is a success or a lasting error, and gives that.
  template <class Attempt>
  auto persist(const std::string& bucket, Retries& retries, Attempt attempt) {
    while (true) {
      auto outcome = attempt(client_for(bucket));
      if (outcome.IsSuccess() || !should_try_again(bucket, outcome.GetError(), retries)) return outcome;
    }
  }

  template <class Request, class Outcome>
  Outcome try_call(Outcome (S3Client::*function)(const Request&) const, const Request& request) {
    Retries tries = retries();
    return persist(request.GetBucket(), tries,
                   [&](const S3Client& client) { return (client.*function)(request); });
  }

  /// The same, but gives the result, and throws a failure.
  template <class Request, class Outcome>
  auto call(Outcome (S3Client::*function)(const Request&) const, const Request& request) {
    Outcome outcome = try_call(function, request);
    if (!outcome.IsSuccess()) throw refusal(request.GetBucket(), outcome.GetError());
    return outcome.GetResultWithOwnership();
  }

  /// When a kept connection closes with no answer, libcurl sends the request again by itself. A client of
  /// its own, whose requests ask the server to close, has no kept connection.
  enum class Connections : std::uint8_t { Kept, UsedOnce };
  const S3Client& client_for(const std::string& bucket, Connections connections = Connections::Kept);
  Error refusal(const std::string& bucket, const S3Error& error) const;

 private:
  void connect();
  bool should_try_again(const std::string& bucket, const S3Error& error, Retries& retries);
  bool learn_region(const std::string& bucket, const S3Error& error);

  Options options_;
  Services services_;
  std::int64_t retries_;
  Seconds timeout_;

  std::mutex mutex_;
  std::shared_ptr<void> sdk_;  // Keeps AWS's SDK started, so it comes before all that is the SDK's.
  std::optional<Aws::S3::S3ClientConfiguration> configuration_;
  std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_;
  std::map<std::string, std::string> regions_;  // Of the buckets that are not in the configured one.
  std::map<std::pair<std::string, Connections>, S3Client> clients_;  // By region.
};

}  // namespace weir::s3
