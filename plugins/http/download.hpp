// One read of a file, over as many connections as it takes.
#pragma once

#include <weir/file_system.hpp>

#include "hashing/hasher.hpp"
#include "http/client.hpp"

namespace weir::http {

/// The whole file's length, if a reply tells it.
std::optional<std::uint64_t> length_in(const Reply& reply);
/// Changes with a file's ETag, its time or its length.
std::string version_in(const Reply& reply);
/// Whether the server has compressed a file that is not named as compressed.
bool is_encoded(const Reply& reply, const Url& url);

class Download {
 public:
  /// The arguments must outlive this.
  Download(const ReadRequest& request, const ByteOutput& out)
      : request_(request), url_(request.path), out_(out) {}

  void run(Client& client, Retries& retries);

 private:
  Fetch next_attempt();
  void begin_body(const Reply& reply);
  bool take(const Reply& reply, std::string_view bytes);
  void pass_over(std::string_view& bytes);
  bool is_complete() const { return request_.count == given_; }

  const ReadRequest& request_;
  Url url_;
  const ByteOutput& out_;
  std::uint64_t given_ = 0;
  Hasher given_hash_;  // Only where the length is not known.

  // Of one attempt.
  bool is_in_body_ = false;
  std::uint64_t to_skip_ = 0;
  std::optional<Hasher> skipped_hash_;
};

}  // namespace weir::http
