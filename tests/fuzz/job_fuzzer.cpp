// Sizes, types and a job file's JSON.
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <weir/type.hpp>

#include "job/json_reader.hpp"
#include "messages/wording.hpp"
#include "text/size_text.hpp"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_size(const std::string& text) {
  const auto bytes = weir::parse_size(text);
  if (!bytes) return;
  require(weir::parse_size(std::to_string(*bytes) + " B") == bytes);
  // A bare count of kB is a thousand times that of bytes, but for what rounding down took.
  if (const auto kilo = weir::parse_size(text + "kB");
      kilo && text.find_first_of("bB") == std::string::npos) {
    require(*kilo / 1000 == *bytes);
  }
}

void check_type(const std::string& text) {
  std::optional<weir::Type> type;
  try {
    type = weir::Type::parse(text);
  } catch (const weir::Error&) {
    return;
  }
  require(weir::Type::parse(type->to_string()) == *type);
}

void check_json(const std::string& text) {
  boost::json::parse_options options;
  options.allow_comments = options.allow_trailing_commas = true;
  options.max_depth = weir::core::max_job_depth;
  boost::json::error_code error;
  const auto whole = boost::json::parse(text, error, {}, options);
  // Boost.JSON 1.81 misses the end of a comment that has a second star before it, so it can't judge those.
  if (text.find("**/") != std::string::npos) return;
  try {
    const std::string again = weir::core::read_json(text).to_json();
    require(!error);
    // Compared as text, since it reads 0E888 as NaN, which equals nothing.
    require(boost::json::serialize(boost::json::parse(again, {}, options)) == boost::json::serialize(whole));
  } catch (const weir::core::Problems& problems) {
    require(error || std::string_view(problems.what()).ends_with("is repeated"));
    const std::string message = weir::core::word(problems.all.front(), {.text = text}, {}).text;
    require(weir::utf8_prefix(message) == message.size());
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  check_size(text);
  check_type(text);
  check_json(text);
  return 0;
}
