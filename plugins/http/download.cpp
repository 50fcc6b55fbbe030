#include "http/download.hpp"

#include <fmt/core.h>

#include "text/number_text.hpp"

namespace weir::http {
namespace {

constexpr long partial_content = 206;

Error changed_while_read() {
  return failure("the file changed while it was read")
      .with_hint("run the job again once the file is complete");
}

bool path_ends_with(const Url& url, std::initializer_list<std::string_view> extensions) {
  std::string path = url.path();
  std::ranges::transform(path, path.begin(), ascii_lower);
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return path.ends_with(extension); });
}

}  // namespace

std::optional<std::uint64_t> length_in(const Reply& reply) {
  const std::string range = reply.header("Content-Range");
  const auto length = parse_int(reply.status == partial_content ? range.substr(range.find('/') + 1)
                                                                : reply.header("Content-Length"));
  return length >= 0 ? std::optional<std::uint64_t>(length) : std::nullopt;
}

std::string version_in(const Reply& reply) {
  const std::string tag = reply.header("ETag");
  return fmt::format("{} {}", tag.empty() ? reply.header("Last-Modified") : tag,
                     length_in(reply).value_or(0));
}

bool is_encoded(const Reply& reply, const Url& url) {
  const std::string encoding = reply.header("Content-Encoding");
  return !encoding.empty() && encoding != "identity" && !path_ends_with(url, {".gz", ".tgz", ".zst"});
}

void Download::run(Client& client, Retries& retries) {
  while (true) {
    const std::uint64_t before = given_;
    const Fetched fetched = client.fetch(next_attempt());
    const Reply& reply = fetched.reply;
    if (is_complete()) return;
    if (reply.is_accepted() && !request_.count) {
      if (to_skip_ > 0 || (given_ > 0 && !is_in_body_)) throw changed_while_read();
      return;
    }
    // A file that has shrunk or gone.
    if (reply.status == 416 || (reply.status == 404 && request_.count)) throw changed_while_read();
    if (given_ > before) retries.note_progress();
    // A server may give less of a range than it was asked for.
    if (reply.status == partial_content && given_ > before) continue;
    if (reply.is_accepted()) throw failure("it is cut short: the server has less than it said");
    if (!reply.is_worth_retrying() || !retries.wait(reply.retry_after)) throw refusal_of(fetched, retries);
  }
}

Fetch Download::next_attempt() {
  is_in_body_ = false;
  Fetch fetch{url_, [this](const Reply& reply, std::string_view bytes) { return take(reply, bytes); }};
  fetch.is_long = true;
  if (request_.count) {
    fetch.range = fmt::format("{}-{}", request_.offset + given_, request_.offset + *request_.count - 1);
  } else {
    fetch.decodes = !path_ends_with(url_, {".gz", ".tgz", ".zst"});
  }
  return fetch;
}

void Download::begin_body(const Reply& reply) {
  is_in_body_ = true;
  const std::uint64_t next = request_.offset + given_;
  if (request_.count && version_in(reply) != request_.version) throw changed_while_read();
  const bool is_range = reply.status == partial_content;
  if (is_range && !reply.header("Content-Range").starts_with(fmt::format("bytes {}-", next)))
    throw failure(url_.host() + " sent another range than it was asked for");
  to_skip_ = is_range ? 0 : next;
  skipped_hash_.emplace();
}

/// Where nothing else tells that the file is the same, the bytes that come again must.
void Download::pass_over(std::string_view& bytes) {
  const std::string_view skipped = bytes.substr(0, to_skip_);
  bytes.remove_prefix(skipped.size());
  to_skip_ -= skipped.size();
  if (request_.count) return;
  skipped_hash_->add(skipped);
  if (to_skip_ == 0 && skipped_hash_->digest() != given_hash_.digest()) throw changed_while_read();
}

bool Download::take(const Reply& reply, std::string_view bytes) {
  if (!is_in_body_) {
    const bool is_of_start = reply.status != partial_content || request_.offset + given_ == 0;
    const bool is_page = is_of_start && is_web_page(bytes);
    if (is_page && !path_ends_with(url_, {".html", ".htm", ".xhtml"})) throw web_page_in_place_of_data(url_);
    begin_body(reply);
  }
  if (to_skip_ > 0) pass_over(bytes);
  const std::string_view wanted = request_.count ? bytes.substr(0, *request_.count - given_) : bytes;
  if (!request_.count) given_hash_.add(wanted);
  out_.write(wanted);
  given_ += wanted.size();
  return wanted.size() == bytes.size();
}

}  // namespace weir::http
