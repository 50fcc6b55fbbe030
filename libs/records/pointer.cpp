#include "records/pointer.hpp"

#include <fmt/core.h>

#include <charconv>
#include <weir/error.hpp>

namespace weir::json {
namespace {

Pointer::Step parse_step(std::string_view text) {
  Pointer::Step step;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '~') {
      step.key += text[at];
      continue;
    }
    ++at;
    const std::string_view code = text.substr(at, 1);
    if (code != "0" && code != "1") {
      throw mistake(quote(text) + " can't be part of a JSON pointer")
          .with_hint("in a key, write ~ as ~0 and / as ~1");
    }
    step.key += code == "0" ? '~' : '/';
  }
  std::size_t index = 0;
  std::from_chars(text.data(), text.data() + text.size(), index);
  if (std::to_string(index) == text) step.index = index;
  return step;
}

/// What someone who wrote `data.items` or `$.data.items` meant.
std::string as_pointer(std::string_view text) {
  std::string pointer = "/" + std::string(text.substr(std::min(text.find_first_not_of("$.#/"), text.size())));
  std::replace(pointer.begin(), pointer.end(), '.', '/');
  return pointer;
}

}  // namespace

std::string Pointer::step_to(std::string_view key) {
  std::string step = "/";
  for (const char c : key) {
    if (c == '~' || c == '/') {
      step += c == '~' ? "~0" : "~1";
    } else {
      step += c;
    }
  }
  return step;
}

Pointer Pointer::parse(std::string_view text) {
  if (!text.empty() && text.front() != '/') {
    throw mistake(quote(text) + " is not a JSON pointer")
        .with_hint("a slash stands before each key, as in " + quote(as_pointer(text)));
  }
  Pointer pointer{std::string(text), {}};
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('/', 1), text.size());
    pointer.steps.push_back(parse_step(text.substr(1, end - 1)));
    text.remove_prefix(end);
  }
  if (pointer.steps.size() > max_steps)
    throw mistake(fmt::format("a pointer has at most {} keys", max_steps));
  return pointer;
}

}  // namespace weir::json
