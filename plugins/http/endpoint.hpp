// Where requests go and how, as the options say.
#pragma once

#include <chrono>
#include <weir/options.hpp>

namespace weir::http {

using Seconds = std::chrono::duration<double>;

struct Endpoint {
  /// Throws a mistake, so it serves as a check too.
  Endpoint(const Options& options, std::string_view content_type);

  std::string url;
  std::string host;  // For messages: the rest of a URL may hold a token.
  TextList headers;  // Lines, as libcurl takes them.
  Seconds timeout;
  std::optional<std::string> ca_file;
};

}  // namespace weir::http
