#include "files/url.hpp"

#include <algorithm>
#include <weir/error.hpp>

namespace weir::core {

std::string scheme_of(std::string_view location) {
  const std::size_t end = location.find_first_of(":/");
  if (end == std::string_view::npos || location.substr(end, 3) != "://") return "";
  std::string scheme(location.substr(0, end));
  std::ranges::transform(scheme, scheme.begin(), ascii_lower);
  return scheme;
}

std::string plain_url(std::string_view url) {
  std::string plain(url.substr(0, url.find_first_of("?#")));
  const std::size_t host = plain.find("://") + 3;
  const std::size_t user_end = plain.rfind('@', plain.find('/', host));
  if (user_end != std::string::npos) plain.erase(host, user_end + 1 - host);
  return plain;
}

}  // namespace weir::core
