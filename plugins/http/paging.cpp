#include "http/paging.hpp"

#include <fmt/core.h>

#include "http/link_header.hpp"

namespace weir::http {

void Paging::declare(Description& description) {
  description.optional<std::string>("next", "A JSON pointer, such as /links/next, to the next page's URL.")
      .optional<std::string>("next_param",
                             "Takes the value at `next` for a token, to send in this parameter.")
      .optional<std::string>("page_param", "Sends each page's number in this parameter, until one is empty.")
      .optional<std::int64_t>("first_page", "The first number for `page_param`. By default, 1.")
      .optional<std::string>("offset_param",
                             "Sends the count of records so far in this parameter, until a page is empty.");
}

Paging::Paging(const Options& options)
    : next_param_(options.find<std::string>("next_param")),
      page_param_(options.find<std::string>("page_param")),
      offset_param_(options.find<std::string>("offset_param")),
      first_page_(options.find<std::int64_t>("first_page").value_or(1)) {
  if (const auto next = options.find<std::string>("next"))
    next_ = for_option("next", [&] { return json::Pointer::parse(*next); });
  const char* chosen = nullptr;
  for (const char* way : {"next", "page_param", "offset_param"}) {
    if (!options.has(way)) continue;
    if (chosen)
      throw mistake(fmt::format(R"("{}" and "{}" are two ways to page: give one)", chosen, way))
          .in_option(way);
    chosen = way;
  }
  if (next_param_ && !next_)
    throw mistake(R"("next_param" needs "next", to find the token)").in_option("next_param");
  if (options.has("first_page") && !page_param_)
    throw mistake(R"("first_page" needs "page_param")").in_option("first_page");
}

Url Paging::first(const Url& url) const {
  if (page_param_) return url.with(*page_param_, std::to_string(first_page_));
  return offset_param_ ? url.with(*offset_param_, "0") : url;
}

std::optional<Url> Paging::next(const Url& url, const Progress& progress, Services services) const {
  if ((page_param_ || offset_param_) && progress.records_in_last == 0) return std::nullopt;
  if (page_param_)
    return url.with(*page_param_, std::to_string(first_page_ + static_cast<std::int64_t>(progress.pages)));
  if (offset_param_) return url.with(*offset_param_, std::to_string(progress.records));

  const auto link = next_ ? pointed_at(progress, services) : next_link_in(progress.last.reply.header("Link"));
  if (!link || link->empty()) return std::nullopt;
  if (next_param_) return url.with(*next_param_, *link);
  Url next = progress.last.url.following(*link);
  if (url.trusts(next)) return next;
  throw failure(fmt::format("the page after page {} is on another host: {}", progress.pages, next.plain()))
      .with_hint(R"(it is not asked for, as it would be sent the "headers")");
}

std::optional<std::string> Paging::pointed_at(const Progress& progress, Services services) const {
  const json::Pointer& pointer = next_.value();
  JsonParser parser(NonFinite::Taken);
  Looked found;
  try {
    found = look_up(parser, progress.body, pointer.steps);
  } catch (const MalformedJson&) {
    throw failure(fmt::format("page {}: {}", progress.pages, parser.explain(progress.body, 1).message));
  }
  if (found.nests) {
    throw failure(fmt::format("page {} has an object or a list at {}, and not a URL or a token",
                              progress.pages, quote(pointer.text)));
  }
  if (!found.is_there && progress.pages == 1)
    services.note(
        fmt::format(R"(the first page has nothing at {}, so it is taken for the last)", quote(pointer.text)));
  return found.scalar ? std::optional(found.scalar->text) : std::nullopt;
}

}  // namespace weir::http
