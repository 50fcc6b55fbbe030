#include "http/pages.hpp"

#include <fmt/core.h>

#include "hashing/hasher.hpp"

namespace weir::http {

void Pages::declare(Description& description) {
  description.option<std::string>("url", "The first page.")
      .optional<TextMap>("query", R"(Parameters to add to it, as {"status": "paid"}.)")
      .optional<std::string>("at", "A JSON pointer, such as /data, to the array of records in each page.");
  Paging::declare(description);
  Endpoint::declare(description, "How many seconds one request may take, with its answer.");
  description.optional<double>("rate", "The most requests in a second.");
}

Pages::Pages(const Options& options, Services services)
    : services_(services),
      url_(for_option("url", [&] { return Url(options.get<std::string>("url")); })),
      endpoint_(options, {{"Accept", "application/json"}}),
      paging_(options),
      at_(for_option("at",
                     [&] { return json::Pointer::parse(options.find<std::string>("at").value_or("")); })) {
  for (const auto& [name, value] : options.find<TextMap>("query").value_or(TextMap()))
    add_parameter(name, value);
  if (const auto rate = options.find<double>("rate")) {
    if (*rate <= 0) throw mistake("a rate must be above 0").in_option("rate");
    spacing_ = Seconds(1 / *rate);
  }
}

std::optional<std::vector<json::Record>> Pages::next() {
  if (pages_ == 0) next_ = paging_.first(url_);
  if (!next_) return std::nullopt;
  ++pages_;
  try {
    const Fetched fetched = fetch(*next_);
    std::vector<json::Record> records = records_in_body();
    check_is_new(*next_, records);
    records_ += records.size();
    next_ = paging_.next(url_, {fetched, body_.view(), records.size(), pages_, records_}, services_);
    if (body_.empty()) next_.reset();
    return records;
  } catch (Error& error) {
    throw std::move(error).in_file(name());
  }
}

Fetched Pages::fetch(const Url& url) {
  if (!client_) client_.emplace(endpoint_, services_);
  const auto keep = [this](const Reply& /*reply*/, std::string_view bytes) {
    if (body_.size() + bytes.size() > max_bytes) {
      throw failure(fmt::format("page {} is longer than {} MiB", pages_, max_bytes >> 20U))
          .with_hint("ask for smaller pages, or read it as a file, with the source \"json\"");
    }
    body_.append(bytes);
    return true;
  };
  Retries retries(endpoint_.retries, services_);
  while (true) {
    pause_for(spacing_ - (std::chrono::steady_clock::now() - last_request_), services_);
    last_request_ = std::chrono::steady_clock::now();
    body_.clear();
    Fetched fetched = client_->fetch({.url = url, .take = keep, .decodes = true});
    const Reply& reply = fetched.reply;
    if (is_web_page(body_.view())) throw web_page_in_place_of_data(fetched.url);
    if (reply.status == 204) return fetched;
    if (reply.is_accepted() && body_.empty())
      throw failure(fmt::format("page {} is empty, and not JSON", pages_));
    if (reply.is_accepted()) return fetched;
    if (reply.is_worth_retrying() && retries.wait(reply.retry_after)) continue;
    Error error = refusal_of(fetched, retries);
    error.message = fmt::format("page {}: {}", pages_, error.message);
    throw std::move(error);
  }
}

std::vector<json::Record> Pages::records_in_body() const {
  std::vector<json::Record> records;
  if (body_.empty()) return records;
  try {
    json::RecordFinder finder(at_);
    JsonCursor cursor{body_.view()};
    while (auto record = finder.next(cursor)) records.push_back(std::move(*record));
    finder.finish(cursor.line);
  } catch (const Error& error) {
    throw failure(fmt::format("page {}, line {}: {}", pages_, error.line, error.message))
        .with_hint(error.hint);
  }
  return records;
}

void Pages::check_is_new(const Url& url, std::span<const json::Record> records) {
  Hasher contents;
  for (const json::Record& record : records) contents.add(record.text);
  const bool is_new_url = seen_.insert(digest_of(url.text())).second;
  const bool has_new_records = records.empty() || seen_.insert(contents.digest()).second;
  if (is_new_url && has_new_records) return;
  throw failure(fmt::format("page {} is an earlier page again, so the pages would never end", pages_))
      .with_hint("the server may not know the parameter that is sent for paging");
}

}  // namespace weir::http
