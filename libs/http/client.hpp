// One request at a time over a connection that is kept open, on libcurl.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "http/endpoint.hpp"
#include "http/url.hpp"

namespace weir::http {

/// What came of a request.
struct Reply {
  long status = 0;       // 0 where there was no answer.
  std::string text;      // The start of a body that nobody took, or else why there was no answer.
  std::string location;  // Where a redirect points.
  TextMap headers;
  Seconds retry_after{};
  bool started = false;  // Some of the request may have reached the server.
  bool lasting = false;  // With no answer: trying again won't help, as with an untrusted certificate.

  bool is_accepted() const { return status / 100 == 2; }
  bool is_worth_retrying() const;
  /// Those of that name, joined by commas. Empty if there is none.
  std::string header(std::string_view name) const;
  /// What to try where the retries have not helped. It may be empty.
  std::string hint() const;
};

/// A GET or a HEAD.
struct Fetch {
  Url url;
  /// Null for a HEAD. It is given the body of a 2xx, piece by piece, and gives whether it wants more.
  std::function<bool(const Reply& reply, std::string_view bytes)> take = nullptr;
  std::string range = {};  // As in 0-99.
  bool decodes = false;    // Asks for compression, and undoes it.
  bool is_long = false;    // The time-out is for a silence, and not for the whole request.
};

struct Fetched {
  Reply reply;  // With no status if the body broke off.
  Url url;      // After redirects.
};

/// Each function gives up if the run is cancelled.
class Client {
 public:
  /// The endpoint must outlive this.
  Client(const Endpoint& endpoint, Services services);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Makes exactly one request, and follows no redirect.
  Reply post(const Url& url, std::string_view body);
  /// Follows redirects. The endpoint's headers go only to URLs that the first one trusts. Throws what `take`
  /// throws.
  Fetched fetch(const Fetch& request);
  /// Connects, with TLS where the URL has it, and sends no request. Gives why it couldn't.
  std::optional<std::string> try_connecting(const Url& url);

 private:
  template <class T>
  void set(CURLoption option, T value);
  void start(const Url& url, std::span<const std::string> headers);
  Reply fetch_once(const Fetch& request, const Url& url);
  CURLcode transfer();
  void read_head();
  void note_no_answer(CURLcode result);
  bool receive(std::string_view bytes);

  static int on_post(void* self, char*, char*, int, int);
  static std::size_t on_body(char* bytes, std::size_t, std::size_t count, void* self);

  const Endpoint& endpoint_;
  Services services_;
  // Of the request under way.
  const Fetch* fetch_ = nullptr;
  Reply reply_;
  bool has_enough_ = false;
  std::exception_ptr thrown_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};

  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_{nullptr, curl_multi_cleanup};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_{nullptr, curl_easy_cleanup};
};

/// The failure for a GET or a HEAD that has had its last attempt.
Error refusal_of(const Fetched& fetched, const Retries& retries);

/// Whether text starts as a web page does.
bool is_web_page(std::string_view start);
Error web_page_in_place_of_data(const Url& url);

}  // namespace weir::http
