#include "http/url.hpp"

#include <weir/error.hpp>

namespace weir::http {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

Error not_a_url() { return mistake("this is not an http:// or https:// URL"); }

std::string escaped(std::string_view text) {
  if (text.empty()) return "";
  const CurlText result(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!result) throw std::bad_alloc();
  return result.get();
}

}  // namespace

Url::Url(const std::string& text) : handle_(curl_url(), curl_url_cleanup) {
  if (text.find('\0') != std::string::npos) throw not_a_url();
  set(CURLUPART_URL, text.c_str(), 0);
}

Url::Url(const Url& base, CURLUPart which, const char* text, unsigned flags)
    : handle_(curl_url_dup(base.handle_.get()), curl_url_cleanup) {
  set(which, text, flags);
}

void Url::set(CURLUPart which, const char* text, unsigned flags) {
  if (!handle_) throw std::bad_alloc();
  const CURLUcode code = curl_url_set(handle_.get(), which, text, flags);
  if (code != CURLUE_OK) throw not_a_url().with_hint(curl_url_strerror(code));
  if (part(CURLUPART_SCHEME) != "http" && part(CURLUPART_SCHEME) != "https") throw not_a_url();
}

std::string Url::part(CURLUPart which, unsigned flags) const {
  char* text = nullptr;
  curl_url_get(handle_.get(), which, &text, flags);
  const CurlText owned(text, curl_free);
  return text ? text : "";
}

std::string Url::host() const {
  const std::string port = part(CURLUPART_PORT);
  return part(CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
}

bool Url::trusts(const Url& other) const {
  if (!equal_ignoring_case(part(CURLUPART_HOST), other.part(CURLUPART_HOST))) return false;
  const auto service = [](const Url& url) {
    return url.part(CURLUPART_SCHEME) + ":" + url.part(CURLUPART_PORT, CURLU_DEFAULT_PORT);
  };
  return service(*this) == service(other) || (service(*this) == "http:80" && service(other) == "https:443");
}

Url Url::following(const std::string& link) const {
  try {
    if (link.find('\0') != std::string::npos) throw not_a_url();
    return {*this, CURLUPART_URL, link.c_str(), CURLU_ALLOW_SPACE | CURLU_URLENCODE};
  } catch (const Error&) {
    throw failure(
        host() + " gave a link that is no http:// or https:// URL: " + quote(link.substr(0, link.find('?'))));
  }
}

Url Url::with(std::string_view name, std::string_view value) const {
  const std::string old = part(CURLUPART_QUERY);
  std::string query;
  for (std::size_t begin = 0, end = 0; begin < old.size(); begin = end + 1) {
    end = std::min(old.find('&', begin), old.size());
    const std::string parameter = old.substr(begin, end - begin);
    const std::string own_name = parameter.substr(0, parameter.find('='));
    if (own_name != name && own_name != escaped(name)) query += parameter + "&";
  }
  query += escaped(name) + "=" + escaped(value);
  return {*this, CURLUPART_QUERY, query.c_str(), 0};
}

}  // namespace weir::http
