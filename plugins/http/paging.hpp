// How an API's pages follow one another, as the options say.
#pragma once

#include <weir/description.hpp>

#include "http/client.hpp"
#include "http/json_lookup.hpp"

namespace weir::http {

class Paging {
 public:
  static void declare(Description& description);
  /// Throws a mistake, so it serves as a check too.
  explicit Paging(const Options& options);

  Url first(const Url& url) const;

  /// What has come so far.
  struct Progress {
    const Fetched& last;
    std::string_view body;  // Of the last page, with padding.
    std::size_t records_in_last;
    std::uint64_t pages;
    std::uint64_t records;
  };
  /// Nothing after the last page. `url` is what first() was given.
  std::optional<Url> next(const Url& url, const Progress& progress, Services services) const;

 private:
  std::optional<std::string> pointed_at(const Progress& progress, Services services) const;

  std::optional<json::Pointer> next_;
  std::optional<std::string> next_param_;
  std::optional<std::string> page_param_;
  std::optional<std::string> offset_param_;
  std::int64_t first_page_;
};

}  // namespace weir::http
