#include "http/destination.hpp"

#include <fmt/core.h>

namespace weir::http {
namespace {

constexpr std::size_t shown_of_body = 300;

bool is_array(const Options& options) { return options.get<std::string>("format") == "json"; }

Endpoint endpoint_of(const Options& options) {
  return {options, {{"Content-Type", is_array(options) ? "application/json" : "application/x-ndjson"}}};
}

Url url_of(const Options& options) {
  return for_option("url", [&] { return Url(options.get<std::string>("url")); });
}

/// A server may fail with 500 after the work is done, and HTTP has a client take a 5xx that it doesn't know
/// for that. A gateway's 502 and 504 say that it lost the answer. With 302 and 303, many acknowledge a POST.
bool is_in_doubt(const Reply& reply) {
  if (reply.status == 0) return reply.started;
  constexpr long last_registered = 511;
  return reply.status == 302 || reply.status == 303 || reply.status == 500 || reply.status == 502 ||
         reply.status == 504 || reply.status > last_registered;
}

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string what_came_back(const Reply& reply, const std::string& batch) {
  if (reply.status == 0) return fmt::format("gave no answer to {}: {}", batch, reply.text);
  const std::string body = reply.text.empty() ? "" : ": " + quote(reply.text, shown_of_body);
  return fmt::format("answered {} to {}{}", reply.status, batch, body);
}

}  // namespace

Description HttpDestination::describe() {
  Description description(
      "http",
      "Sends each batch as a POST, in order.\n"
      "What a server has accepted can't be taken back, so a run that fails says how much was sent.");
  description.option<std::string>("url", "Where to post. A redirect is not followed.")
      .option<std::string>("format", "`jsonl` sends a line for each row, and `json` an array of them.",
                           "jsonl")
      .choices({"jsonl", "json"});
  Endpoint::declare(description, "How many seconds one request may take, with its answer.");
  return description.schemes({"http", "https"})
      .has_effects()
      .example(R"({"url": "https://example.com/orders", "format": "json", "retries": 5})");
}

void HttpDestination::check(const Options& options, Services /*services*/) {
  url_of(options);
  endpoint_of(options);
}

HttpDestination::HttpDestination(const Options& options, DestinationSetup& setup)
    : services_(setup.services()),
      as_array_(is_array(options)),
      url_(url_of(options)),
      endpoint_(endpoint_of(options)),
      json_(setup.input_schema(), as_array_ ? "," : "", as_array_ ? "" : "\n") {
  setup.encoded = Schema{{"bytes", Kind::Binary}};
  setup.default_max_size = std::uint64_t{2} << 20;
}

Chunk HttpDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& /*bad*/) const {
  Chunk encoded{chunk.rows, {json_.encode(chunk)}};
  add_weights(encoded[0], costs);
  return encoded;
}

void HttpDestination::write(const Chunk& piece, BadRows& /*bad*/) {
  body_.append(piece[0].all_bytes());
  body_rows_ += piece.rows;
}

void HttpDestination::end_batch(BadRows& /*bad*/) {
  if (as_array_) {
    *body_.data() = '[';  // In place of the first row's comma.
    body_.push(']');
  }
  send();
  ++batches_sent_;
  rows_sent_ += body_rows_;
  body_rows_ = 0;
  body_.clear();
  if (body_in_doubt_) {
    body_in_doubt_ = false;
    services_.warn(
        fmt::format("batch {} was sent again after an attempt that left doubt, so {} may have it twice",
                    batches_sent_, url_.host()));
  }
}

void HttpDestination::send() {
  Retries retries(endpoint_.retries, services_);
  while (true) {
    const Reply reply = client_->post(url_, body_.view());
    if (is_in_doubt(reply)) body_in_doubt_ = true;
    if (reply.is_accepted() || body_in_doubt_) services_.published();
    if (reply.is_accepted()) return;
    services_.stop_if_cancelled();
    if (!reply.is_worth_retrying() || !retries.wait(reply.retry_after))
      throw refusal(reply, retries.attempts());
  }
}

Error HttpDestination::refusal(const Reply& reply, std::int64_t attempts) {
  std::string batch = fmt::format("batch {}", batches_sent_ + 1);
  if (attempts > 1) batch += fmt::format(", tried {} times", attempts);
  Error error = failure(url_.host() + " " + what_came_back(reply, batch));
  error.hint = tally();
  tally_given_ = true;
  if (reply.status == 413) {
    error.hint += fmt::format("\nthe request had {} bytes, and {}", body_.size(),
                              body_rows_ == 1 ? "is one row, which no \"max_size\" can split"
                                              : "\"batch\": {\"max_size\": SIZE} makes requests smaller");
  } else if (!reply.location.empty()) {
    error.hint += "\na redirect is not followed; it points to " + quote(reply.location, shown_of_body);
  } else if (!reply.hint().empty()) {
    error.hint += "\n" + reply.hint();
  }
  return error;
}

std::string HttpDestination::tally() const {
  return fmt::format("{} ({}) had been sent and accepted{}", counted(batches_sent_, "batch", "batches"),
                     counted(rows_sent_, "row", "rows"),
                     body_in_doubt_ ? ", and the next may have been" : "");
}

Foresight HttpDestination::foresee() {
  const auto reason = Client(endpoint_, services_).try_connecting(url_);
  if (reason) throw failure(fmt::format("{} can't be reached: {}", url_.host(), *reason));
  return Foresight::Enough;
}

void HttpDestination::abort() {
  if (!tally_given_ && (batches_sent_ > 0 || body_in_doubt_)) services_.warn(tally());
}

}  // namespace weir::http
