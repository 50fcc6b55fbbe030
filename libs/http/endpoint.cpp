#include "http/endpoint.hpp"

#include <memory>

namespace weir::http {
namespace {

bool is_token(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
    return c > ' ' && c < 0x7F && std::string_view("\"(),/:;<=>?@[\\]{}").find(c) == std::string_view::npos;
  });
}

std::string header_line(const std::string& name, const std::string& value) {
  if (!is_token(name)) throw mistake(quote(name) + " can't name a header");
  if (equal_ignoring_case(name, "Content-Length") || equal_ignoring_case(name, "Transfer-Encoding")) {
    throw mistake("the header " + quote(name) + " follows from each batch, and can't be set");
  }
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; };
  if (std::ranges::any_of(value, is_control)) {
    throw mistake("the value of the header " + quote(name) +
                  " holds a line break or another control character");
  }
  // To libcurl, "Name:" means to leave the header out.
  return value.find_first_not_of(" \t") == std::string::npos ? name + ";" : name + ": " + value;
}

}  // namespace

void Endpoint::declare(Description& description, const char* timeout_help) {
  description.optional<TextMap>("headers", R"(Headers for each request, as {"Authorization": "Bearer ..."}.)")
      .secret()
      .option<std::int64_t>("retries",
                            "How often to try again after a 408, a 429, a 5xx or a lost connection.", "3")
      .option<double>("timeout", timeout_help, "60")
      .optional<std::string>("ca_file",
                             "A PEM file of the authorities to trust, for a server with a private one.");
}

Endpoint::Endpoint(const Options& options, const TextMap& usual)
    : retries(Retries::count_in(options)),
      timeout(Retries::timeout_in(options)),
      ca_file(options.find<std::string>("ca_file")) {
  const TextMap given = options.find<TextMap>("headers").value_or(TextMap());
  for (const auto& header : given) {
    headers.push_back(for_option("headers", [&] { return header_line(header.first, header.second); }));
  }
  for (const auto& header : usual) {
    const auto is_same = [&](const auto& other) { return equal_ignoring_case(other.first, header.first); };
    if (std::ranges::none_of(given, is_same)) headers.push_back(header_line(header.first, header.second));
  }
  headers.emplace_back("Expect:");  // Or a large request would wait a second for a server that ignores it.
}

}  // namespace weir::http
