#include "http/client.hpp"

#include <fmt/core.h>

#include <utility>

#include "native/at_scope_end.hpp"

namespace weir::http {
namespace {

constexpr std::size_t kept_of_body = 1024;

void check(CURLcode code) {
  if (code != CURLE_OK) throw failure(std::string("libcurl failed: ") + curl_easy_strerror(code));
}

void check(CURLMcode code) {
  if (code != CURLM_OK) throw failure(std::string("libcurl failed: ") + curl_multi_strerror(code));
}

template <class T>
T info(CURL* easy, CURLINFO which) {
  T value{};
  curl_easy_getinfo(easy, which, &value);
  return value;
}

long milliseconds_of(Seconds time) { return static_cast<long>(time.count() * 1000); }

}  // namespace

template <class T>
void Client::set(CURLoption option, T value) {
  check(curl_easy_setopt(easy_.get(), option, value));
}

Client::Client(const Endpoint& endpoint, Services services) : endpoint_(endpoint), services_(services) {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  check(initialised);
  multi_.reset(curl_multi_init());
  easy_.reset(curl_easy_init());
  if (!multi_ || !easy_) throw std::bad_alloc();
}

void Client::start(const Url& url, std::span<const std::string> headers) {
  curl_easy_reset(easy_.get());
  fetch_ = nullptr;
  reply_ = {};
  has_enough_ = false;
  error_.front() = '\0';
  headers_.reset();
  for (const auto& line : headers) {
    curl_slist* list = curl_slist_append(headers_.get(), line.c_str());
    if (!list) throw std::bad_alloc();
    if (!headers_) headers_.reset(list);
  }
  set(CURLOPT_URL, url.text().c_str());
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_USERAGENT, "weir");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, milliseconds_of(endpoint_.timeout));
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, this);
  if (endpoint_.ca_file) set(CURLOPT_CAINFO, endpoint_.ca_file->c_str());
}

/// When a kept connection closes with no answer, libcurl sends the request again by itself. The server may
/// have acted on the first, so this stops it, and leaves the choice to the caller.
int Client::on_post(void* self, char*, char*, int, int) {
  const bool again = std::exchange(static_cast<Client*>(self)->reply_.started, true);
  return again ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

std::size_t Client::on_body(char* bytes, std::size_t, std::size_t count, void* self) {
  auto& client = *static_cast<Client*>(self);
  try {
    client.has_enough_ = !client.receive({bytes, count});
  } catch (...) {
    client.thrown_ = std::current_exception();
  }
  return client.has_enough_ || client.thrown_ ? 0 : count;
}

bool Client::receive(std::string_view bytes) {
  if (reply_.status == 0) read_head();
  if (fetch_ && reply_.is_accepted()) return fetch_->take(reply_, bytes);
  reply_.text += bytes.substr(0, kept_of_body - reply_.text.size());
  return true;
}

void Client::read_head() {
  constexpr long first_final_status = 200;
  const auto status = info<long>(easy_.get(), CURLINFO_RESPONSE_CODE);
  if (status < first_final_status) return;
  reply_.status = status;
  reply_.retry_after = Seconds(static_cast<double>(info<curl_off_t>(easy_.get(), CURLINFO_RETRY_AFTER)));
  if (const auto* location = info<char*>(easy_.get(), CURLINFO_REDIRECT_URL)) reply_.location = location;
  reply_.headers.clear();
  curl_header* header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, nullptr);
  for (; header; header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, header))
    reply_.headers.emplace_back(header->name, header->value);
}

void Client::note_no_answer(CURLcode result) {
  reply_.status = 0;
  reply_.text = error_.front() != '\0' ? error_.data() : curl_easy_strerror(result);
  if (result == CURLE_ABORTED_BY_CALLBACK) reply_.text = "the connection was closed";
  reply_.lasting = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
}

CURLcode Client::transfer() {
  constexpr int poll_ms = 100;
  check(curl_multi_add_handle(multi_.get(), easy_.get()));
  const AtScopeEnd end_transfer([this] { curl_multi_remove_handle(multi_.get(), easy_.get()); });
  while (!services_.cancelled()) {
    int count = 0;
    check(curl_multi_perform(multi_.get(), &count));
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
    if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) return done->data.result;
    check(curl_multi_poll(multi_.get(), nullptr, 0, poll_ms, nullptr));
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

std::optional<std::string> Client::try_connecting(const Url& url) {
  start(url, {});
  set(CURLOPT_CONNECT_ONLY, 1L);
  const CURLcode result = transfer();
  services_.stop_if_cancelled();
  if (result == CURLE_OK) return std::nullopt;
  note_no_answer(result);
  return reply_.text;
}

Reply Client::post(const Url& url, std::string_view body) {
  start(url, endpoint_.headers);
  set(CURLOPT_PREREQFUNCTION, on_post);
  set(CURLOPT_PREREQDATA, this);
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  set(CURLOPT_POSTFIELDS, body.data());
  const CURLcode result = transfer();
  // A status counts even if the connection then broke: a server may refuse a request and stop reading it.
  if (reply_.started) read_head();
  if (reply_.status == 0) note_no_answer(result);
  return reply_;
}

Reply Client::fetch_once(const Fetch& request, const Url& url) {
  start(url, request.url.trusts(url) ? endpoint_.headers : TextList());
  fetch_ = &request;
  if (!request.take) set(CURLOPT_NOBODY, 1L);
  if (!request.range.empty()) set(CURLOPT_RANGE, request.range.c_str());
  if (request.decodes) set(CURLOPT_ACCEPT_ENCODING, "");
  if (request.is_long) {
    set(CURLOPT_TIMEOUT_MS, 0L);
    set(CURLOPT_CONNECTTIMEOUT_MS, milliseconds_of(endpoint_.timeout));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, std::max(1L, milliseconds_of(endpoint_.timeout) / 1000));
  }
  const CURLcode result = transfer();
  services_.stop_if_cancelled();
  read_head();
  const bool is_broken = result != CURLE_OK && !has_enough_;
  if (reply_.status == 0 || (is_broken && reply_.is_accepted())) note_no_answer(result);
  return reply_;
}

Fetched Client::fetch(const Fetch& request) {
  constexpr int most_redirects = 20;
  Url url = request.url;
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    Reply reply = fetch_once(request, url);
    const std::string location = reply.header("Location");
    if (reply.status / 100 != 3 || location.empty()) return {std::move(reply), url};
    url = url.following(location);
  }
  throw failure(fmt::format("{} redirects more than {} times", request.url.host(), most_redirects));
}

}  // namespace weir::http
