#include "http/file_system.hpp"

#include "http/download.hpp"
#include "text/time_text.hpp"

namespace weir::http {
namespace {

StoredEntry entry_in(const Reply& reply, const Url& url) {
  const std::string modified = reply.header("Last-Modified");
  const bool has_ranges = reply.status == 206 || reply.header("Accept-Ranges") == "bytes";
  const bool has_version = !modified.empty() || !reply.header("ETag").empty();
  StoredEntry entry{
      .modified = std::max<std::int64_t>(curl_getdate(modified.c_str(), nullptr), 0) * micros_per_second,
      .version = version_in(reply),
      .has_ranges = has_ranges};
  // Any other may be made anew for each request, or be a login page, which only its start would show.
  const bool is_fixed = (has_ranges || has_version) && !reply.header("Content-Type").starts_with("text/html");
  if (is_fixed && !is_encoded(reply, url) && length_in(reply) > 0U) entry.length = length_in(reply);
  return entry;
}

}  // namespace

Description HttpFileSystem::describe() {
  Description description("http",
                          "Reads files at http:// and https:// URLs.\n"
                          "It follows redirects, and fetches ranges where the server has them.");
  Endpoint::declare(description, "For how many seconds the server may be silent.");
  return description.schemes({"http", "https"})
      .example(R"({"headers": {"Accept": "text/csv"}, "retries": 5})");
}

std::optional<StoredEntry> HttpFileSystem::stat(const std::string& path) {
  const Url url(path);
  auto client = borrow();
  Retries retries(endpoint_.retries, services_);
  Fetched fetched = ask_about(url, *client);
  while (fetched.reply.is_worth_retrying() && retries.wait(fetched.reply.retry_after))
    fetched = ask_about(url, *client);
  give_back(std::move(client));

  const Reply& reply = fetched.reply;
  if (reply.status == 404 || reply.status == 410) return std::nullopt;
  if (reply.status == 416) return StoredEntry();  // An empty file has no first byte.
  if (!reply.is_accepted()) throw refusal_of(fetched, retries);
  return entry_in(reply, url);
}

/// Many servers refuse a HEAD, and a signed URL is for a GET alone.
Fetched HttpFileSystem::ask_about(const Url& url, Client& client) const {
  Fetched head = client.fetch({url});
  const long status = head.reply.status;
  if (head.reply.is_accepted() || status == 0 || status == 429 || status == 503) return head;
  const auto take_one_byte = [](const Reply& reply, std::string_view) { return reply.status == 206; };
  return client.fetch({.url = url, .take = take_one_byte, .range = "0-0"});
}

void HttpFileSystem::read(const ReadRequest& request, const ByteOutput& out) {
  auto client = borrow();
  Retries retries(endpoint_.retries, services_);
  Download(request, out).run(*client, retries);
  give_back(std::move(client));
}

std::unique_ptr<Client> HttpFileSystem::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Client>(endpoint_, services_);
  auto client = std::move(idle_.back());
  idle_.pop_back();
  return client;
}

void HttpFileSystem::give_back(std::unique_ptr<Client> client) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(client));
}

}  // namespace weir::http
