// How requests are made, as the options say.
#pragma once

#include <weir/description.hpp>

#include "retries/retries.hpp"

namespace weir::http {

struct Endpoint {
  /// Declares `headers`, `retries`, `timeout` and `ca_file`.
  static void declare(Description& description, const char* timeout_help);

  /// Throws a mistake, so it serves as a check too. The user's headers win over the `usual` ones.
  Endpoint(const Options& options, const TextMap& usual);

  TextList headers;  // Lines, as libcurl takes them. Any may be a secret.
  std::int64_t retries;
  Seconds timeout;
  std::optional<std::string> ca_file;
};

}  // namespace weir::http
