#include "http/json_lookup.hpp"

namespace weir::http {
namespace {

void descend(JsonParser& parser, JsonValue value, std::span<const json::Pointer::Step> steps, Looked& found) {
  const char first = value.first();
  if (steps.empty()) {
    found = {.is_there = true, .nests = value.nests()};
    if (first == '"') found.scalar = {std::string(parser.string(value)), false};
    if (first == '-' || (first >= '0' && first <= '9')) found.scalar = {std::string(value.token()), true};
  } else if (first == '{') {
    parser.each_member(value, [&](std::string_view key, JsonValue member) {
      if (key == steps.front().key) descend(parser, member, steps.subspan(1), found);
    });
  } else if (first == '[') {
    std::size_t index = 0;
    parser.each_element(value, [&](JsonValue element) {
      if (index == steps.front().index) descend(parser, element, steps.subspan(1), found);
      ++index;
    });
  }
}

}  // namespace

Looked look_up(JsonParser& parser, std::string_view json, std::span<const json::Pointer::Step> steps) {
  Looked found;
  parser.parse(json, [&](JsonValue top) { descend(parser, top, steps, found); });
  return found;
}

}  // namespace weir::http
