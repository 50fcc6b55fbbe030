// Single values out of JSON text, such as a page's link to the next.
#pragma once

#include "json/json_parser.hpp"
#include "records/pointer.hpp"

namespace weir::http {

struct JsonScalar {
  std::string text;  // A string's, or a number as it is written.
  bool is_number = false;
};

/// What a pointer leads to.
struct Looked {
  bool is_there = false;
  std::optional<JsonScalar> scalar;  // Only for a string or a number.
  bool nests = false;
};

/// Buffer::padding bytes must follow `json`. Throws MalformedJson.
Looked look_up(JsonParser& parser, std::string_view json, std::span<const json::Pointer::Step> steps);

}  // namespace weir::http
