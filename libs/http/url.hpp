// An http:// or https:// URL, as libcurl reads it.
#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace weir::http {

class Url {
 public:
  /// Throws a mistake.
  explicit Url(const std::string& text);

  std::string text() const { return part(CURLUPART_URL); }
  std::string path() const { return part(CURLUPART_PATH); }
  /// With its port. For messages: the rest of a URL may hold a token.
  std::string host() const;
  /// Without its user, its query and its fragment.
  std::string plain() const { return part(CURLUPART_SCHEME) + "://" + host() + path(); }

  /// Whether what is secret at this URL may be sent to the other: it has the same scheme, host and port, or
  /// is the usual step up to https://.
  bool trusts(const Url& other) const;

  /// Where a link leads from here. Throws a failure.
  Url following(const std::string& link) const;
  /// With the query parameter, in place of any of that name.
  Url with(std::string_view name, std::string_view value) const;

 private:
  Url(const Url& base, CURLUPart which, const char* text, unsigned flags);

  /// Empty where the URL has no such part.
  std::string part(CURLUPart which, unsigned flags = 0) const;
  void set(CURLUPart which, const char* text, unsigned flags);

  std::shared_ptr<CURLU> handle_;  // Never changed once the constructor has returned.
};

}  // namespace weir::http
