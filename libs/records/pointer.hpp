// JSON pointers (RFC 6901).
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weir::json {

/// The way from the top of a document to one value in it. With no steps, that is the document.
struct Pointer {
  static constexpr std::size_t max_steps = 32;

  struct Step {
    std::string key;
    std::optional<std::size_t> index;  // Where the key can also be a position in an array.
  };

  /// Throws a mistake.
  static Pointer parse(std::string_view text);
  /// The text of the step to this key, slash and all.
  static std::string step_to(std::string_view key);

  std::string text;
  std::vector<Step> steps;
};

}  // namespace weir::json
