// What an answer means, and the words for one that is no good.
#include <fmt/core.h>

#include "http/client.hpp"

namespace weir::http {

bool Reply::is_worth_retrying() const {
  if (status == 0) return !lasting;
  return status == 408 || status == 429 || status / 100 == 5;
}

std::string Reply::header(std::string_view name) const {
  std::string values;
  for (const auto& [own_name, value] : headers) {
    if (equal_ignoring_case(own_name, name)) values += (values.empty() ? "" : ", ") + value;
  }
  return values;
}

std::string Reply::hint() const {
  if (retry_after > Retries::longest_wait)
    return fmt::format("the server asks for a wait of {} s", retry_after.count());
  return lasting ? "to trust a private authority, name its certificate in \"ca_file\"" : "";
}

Error refusal_of(const Fetched& fetched, const Retries& retries) {
  constexpr std::size_t shown_of_body = 300;
  const Reply& reply = fetched.reply;
  std::string message = fetched.url.host();
  message += reply.status == 0 ? " gave no whole answer" : fmt::format(" answered {}", reply.status);
  if (retries.attempts() > 1) message += fmt::format(", tried {} times", retries.attempts());
  if (!reply.text.empty())
    message += ": " + (reply.status == 0 ? reply.text : quote(reply.text, shown_of_body));
  const bool is_shut_out = reply.status == 401 || reply.status == 403;
  return failure(message).with_hint(
      is_shut_out
          ? R"(give credentials in "headers", which for a file is in "storage"; a signed URL may have expired)"
          : reply.hint());
}

bool is_web_page(std::string_view start) {
  constexpr std::string_view blanks_and_mark = " \t\r\n\xEF\xBB\xBF";
  start.remove_prefix(std::min(start.find_first_not_of(blanks_and_mark), start.size()));
  const auto starts_with = [&](std::string_view tag) {
    return equal_ignoring_case(start.substr(0, tag.size()), tag);
  };
  return starts_with("<!doctype html") || starts_with("<html") || starts_with("<head>");
}

Error web_page_in_place_of_data(const Url& url) {
  return failure(url.host() + " sent an HTML page in place of the data")
      .with_hint(
          R"(it may be a login page: give credentials in "headers", which for a file is in "storage")");
}

}  // namespace weir::http
