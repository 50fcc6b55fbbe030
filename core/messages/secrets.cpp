#include "messages/secrets.hpp"

#include <algorithm>
#include <optional>

#include <array>
#include <weir/error.hpp>
#include "messages/percent_decoding.hpp"

namespace weir::core {
namespace {

constexpr std::string_view stars = "***";
constexpr std::size_t shortest_secret = 4;

struct Span {
  std::size_t begin;
  std::size_t end;
};

std::size_t first_of(std::string_view text, std::string_view stops, std::size_t from) {
  return std::min(text.find_first_of(stops, from), text.size());
}

/// In scheme://user:password@host. People leave a / or an @ in a password unescaped, so it runs to the last
/// @.
void find_url_passwords(std::string_view text, std::vector<Span>& found) {
  for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://", at)) {
    at += 3;
    const std::string_view url = text.substr(at, first_of(text, " \t\r\n\"", at) - at);
    const std::size_t colon = url.find_first_of(":/?[");
    const std::size_t last_at = url.rfind('@');
    if (colon == std::string_view::npos || url[colon] != ':' || last_at == std::string_view::npos) continue;
    const std::size_t after_digits = url.find_first_not_of("0123456789", colon + 1);
    const bool is_port = after_digits > colon + 1 && after_digits < url.size() && url[after_digits] == '/';
    if (colon + 1 < last_at && !is_port) found.push_back({at + colon + 1, at + last_at});
  }
}

/// In ?password=...& and in password='...'.
void find_keyed_passwords(std::string_view text, std::vector<Span>& found) {
  constexpr std::string_view key = "password=";
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at)) {
    at += key.size();
    const bool quoted = text.substr(at).starts_with('\'');
    const Span span =
        quoted ? Span{at + 1, first_of(text, "'", at + 1)} : Span{at, first_of(text, "& \t\r\n\"", at)};
    if (span.end > span.begin) found.push_back(span);
  }
}

std::vector<Span> find_passwords(std::string_view text) {
  std::vector<Span> found;
  find_url_passwords(text, found);
  find_keyed_passwords(text, found);
  return found;
}

/// The values of the query's parameters whose names are like X-Amz-Signature, sig, token or api_key.
std::vector<std::string_view> find_signatures(std::string_view url) {
  std::vector<std::string_view> values;
  for (std::size_t at = url.find('?'); at < url.size();) {
    const std::size_t end = first_of(url, "&#", at + 1);
    const std::string_view parameter = url.substr(at + 1, end - at - 1);
    at = end;
    const std::size_t equals = first_of(parameter, "=", 0);
    std::string name(parameter.substr(0, equals));
    std::ranges::transform(name, name.begin(), ascii_lower);
    const auto is_in_name = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    constexpr std::array words{"sig", "token", "key", "secret", "credential", "auth", "password"};
    if (equals + 1 < parameter.size() && std::ranges::any_of(words, is_in_name))
      values.push_back(parameter.substr(equals + 1));
  }
  return values;
}

}  // namespace

void Secrets::add(std::string secret) {
  if (secret.size() >= shortest_secret) secrets_.push_back(std::move(secret));
}

void Secrets::add_passwords_in(std::string_view text) {
  for (const auto [begin, end] : find_passwords(text)) {
    const std::string_view password = text.substr(begin, end - begin);
    add(std::string(password));
    add(percent_decoded(password));
  }
}

void Secrets::add_signatures_in(std::string_view url) {
  for (const std::string_view signature : find_signatures(url)) {
    add(std::string(signature));
    add(percent_decoded(signature));
  }
}

std::string Secrets::mask(std::string text) const {
  std::vector<Span> hidden = find_passwords(text);
  for (const auto& secret : secrets_) {
    for (auto at = text.find(secret); at != std::string::npos; at = text.find(secret, at + secret.size())) {
      hidden.push_back({at, at + secret.size()});
    }
  }
  if (hidden.empty()) return text;
  std::ranges::sort(hidden, {}, &Span::begin);
  std::string out;
  std::size_t shown = 0;
  for (const auto [begin, end] : hidden) {
    if (begin >= shown) out.append(text, shown, begin - shown).append(stars);
    shown = std::max(shown, end);
  }
  return out.append(text, shown);
}

bool has_signature(std::string_view url) { return !find_signatures(url).empty(); }

bool has_password(std::string_view text) { return !find_passwords(text).empty(); }

}  // namespace weir::core
