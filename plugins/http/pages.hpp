// An API's pages, fetched one after another.
#pragma once

#include <set>

#include "hashing/digest.hpp"
#include "http/paging.hpp"
#include "records/record_finder.hpp"

namespace weir::http {

class Pages {
 public:
  /// No page may be longer.
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;

  static void declare(Description& description);
  /// Throws a mistake, so it serves as a check too. Makes no request.
  Pages(const Options& options, Services services);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  /// The URL without anything that may be secret.
  std::string name() const { return url_.plain(); }
  /// For each request that is not a link of the server's. Only before the first page.
  void add_parameter(std::string_view name, std::string_view value) { url_ = url_.with(name, value); }

  /// The next page's records, which last until the next call. Nothing after the last page.
  std::optional<std::vector<json::Record>> next();

 private:
  Fetched fetch(const Url& url);
  std::vector<json::Record> records_in_body() const;
  void check_is_new(const Url& url, std::span<const json::Record> records);

  Services services_;
  Url url_;
  Endpoint endpoint_;
  Paging paging_;
  json::Pointer at_;
  Seconds spacing_{};  // The least time from one request to the next.

  std::optional<Client> client_;
  std::chrono::steady_clock::time_point last_request_;
  std::optional<Url> next_;
  Buffer body_;
  std::uint64_t pages_ = 0;
  std::uint64_t records_ = 0;
  std::set<Digest> seen_;  // Each page's URL, and its records.
};

}  // namespace weir::http
