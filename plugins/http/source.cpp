#include "http/source.hpp"

#include <fmt/core.h>

#include "blocks/split_that.hpp"
#include "inference/type_options.hpp"
#include "records/type_notes.hpp"

namespace weir::http {

Description HttpSource::describe() {
  Description description("http",
                          "Reads the records in the pages of a JSON API.\n"
                          "With no option for paging, it follows the Link header's rel=\"next\".");
  Pages::declare(description);
  declare_type_options(description);
  return description
      .optional<std::string>("cursor", "A key whose value only grows. Each run then reads only what is new.")
      .optional<std::string>("cursor_param", "Sends the cursor's greatest value so far in this parameter.")
      .schemes({"http", "https"})
      .example(R"({"url": "https://api.example.com/orders", "at": "/data", "next": "/links/next"})");
}

void HttpSource::check(const Options& options, Services services) {
  const Pages pages(options, services);
  const TypeOptions types(options);
  if (!types.infers() && types.declared().empty())
    throw mistake(R"(with nothing inferred there are no columns: declare them in "types")")
        .in_option("infer");
  if (options.has("cursor_param") && !options.has("cursor"))
    throw mistake(R"("cursor_param" needs "cursor")").in_option("cursor_param");
}

std::optional<Remembering> HttpSource::remembers(const Options& options, Services services) {
  if (!options.has("cursor")) return std::nullopt;
  return Remembering{.identity = Pages(options, services).name(), .parts_keys = true};
}

HttpSource::HttpSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()),
      notes_(setup),
      pages_(options, services_),
      cursor_key_(options.find<std::string>("cursor")) {
  if (cursor_key_) {
    cursor_.emplace(*cursor_key_, setup.state());
    const auto parameter = options.find<std::string>("cursor_param");
    if (parameter && cursor_->start()) pages_.add_parameter(*parameter, cursor_->start()->text);
  }
  infer(options);
  check_cursor_is_column();
  setup.set_schema(columns_.schema());
  setup.facts = columns_.facts();
}

std::vector<json::Record> HttpSource::Page::records() const {
  std::vector<json::Record> all;
  std::size_t at = 0;
  for (const std::uint32_t size : sizes) {
    all.emplace_back(text.view().substr(at, size), first_record + all.size());
    at += size + 1;
  }
  return all;
}

std::optional<HttpSource::Page> HttpSource::fetch_page() {
  if (has_ended_) return std::nullopt;
  const auto records = pages_.next();
  if (!records) {
    has_ended_ = true;
    if (cursor_ && cursor_->nulls_left_out() > 0) {
      services_.warn(fmt::format("{} records have no value for the cursor, and only a first run reads those",
                                 cursor_->nulls_left_out()));
    }
    return std::nullopt;
  }
  Page page{.first_record = records_ + 1};
  for (const json::Record& record : *records) {
    if (cursor_ && !cursor_->admits(record.text)) continue;
    page.text.append(record.text);
    page.text.push(' ');
    page.sizes.push_back(static_cast<std::uint32_t>(record.text.size()));
  }
  records_ += page.sizes.size();
  return page;
}

void HttpSource::infer(const Options& options) {
  const TypeOptions types(options);
  const std::uint64_t sample = types.infers() ? types.sample({}).value_or(UINT64_MAX) : 0;
  json::Inference inference(types.declared(), std::nullopt);
  while (records_ < sample) {
    const auto page = fetch_page();
    if (!page) break;
    inference.add(page->records(), {0, waiting_.size()});
    put_aside(*page);
  }
  if (const auto& repeated = inference.repeated()) {
    notes_.add({.cause = "repeated key",
                .text = fmt::format("record {}: {}", repeated->second.position, repeated->second.note())});
  }
  columns_ = inference.columns(has_ended_, notes_);
  json::note_types(inference.shape(), columns_, {}, notes_);
  if (!has_ended_) json::watch_late_zeros(inference.shape(), columns_, notes_);
  const bool has_a_list = std::ranges::any_of(columns_.keyed, [](const Field& field) {
    return field.type.kind() == Kind::List && field.type.element().kind() == Kind::Struct;
  });
  if (has_a_list && records_ == waiting_.size() && !options.has("at"))
    notes_.add(
        {.cause = "whole page", .text = R"(each page is one row; to read the records in it, set "at")"});
}

void HttpSource::check_cursor_is_column() const {
  if (!cursor_key_ || records_ == 0 || find_field(columns_.keyed, *cursor_key_)) return;
  throw mistake("the records have no key " + quote(*cursor_key_))
      .in_option("cursor")
      .with_hint(suggest(*cursor_key_, names_of(columns_.keyed)));
}

void HttpSource::put_aside(const Page& page) {
  if (page.sizes.empty()) return;
  if (!scratch_) scratch_ = services_.scratch();
  const std::string_view sizes(reinterpret_cast<const char*>(page.sizes.data()),
                               std::span(page.sizes).size_bytes());
  scratch_->write(page.text.view());
  scratch_->write(sizes);
  waiting_.push_back({scratch_size_, page.text.size(), page.sizes.size(), page.first_record});
  scratch_size_ += page.text.size() + sizes.size();
}

HttpSource::Page HttpSource::take_back() {
  const WaitingPage waiting = waiting_.front();
  waiting_.pop_front();
  Page page{Buffer(waiting.bytes), std::vector<std::uint32_t>(waiting.records), waiting.first_record};
  const File& scratch = scratch_.value();
  scratch.read_at(waiting.offset, page.text.data(), waiting.bytes);
  scratch.read_at(waiting.offset + waiting.bytes, reinterpret_cast<char*>(page.sizes.data()),
                  std::span(page.sizes).size_bytes());
  return page;
}

void HttpSource::start(const Needs& needs) {
  reader_.emplace(columns_, needs, services_.chunk_rows());
  notes_.start(columns_.schema(), needs);
}

std::unique_ptr<Split> HttpSource::next_split() {
  std::optional<Page> page = waiting_.empty() ? fetch_page() : take_back();
  if (!page) return nullptr;
  return split_that([this, own = std::move(*page), name = pages_.name()](SourceOutput& out) {
    reader_->read(own.records(), {.file = name, .unit = Unit::Record}, out);
  });
}

std::optional<std::uint64_t> HttpSource::next_stop(std::uint64_t /*records*/) { return std::nullopt; }

std::string HttpSource::save_state(std::uint64_t records, bool /*is_last*/) {
  if (!has_ended_ || records != records_)
    throw failure(R"(a "cursor" needs every page, and the job has stopped reading early)");
  return cursor_.value().state();
}

}  // namespace weir::http
