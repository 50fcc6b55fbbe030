// Finding values inside JSON text. They are given as written, so no number loses a digit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::expressions {

/// The members of an object or the elements of an array, in order. Anything else has none.
struct JsonChild {
  std::string_view key;  // A JSON string, with its quotes; empty in an array.
  std::string_view value;
};
std::vector<JsonChild> children_of(std::string_view json);

/// The text that a JSON string stands for.
std::string unquoted(std::string_view json_string);

class JsonPath {
 public:
  /// `$.key[0]."odd key"`, a JSON pointer such as `/key/0`, or one bare key. Throws a bad row.
  explicit JsonPath(std::string_view path);

  std::optional<std::string_view> find(std::string_view json) const;

 private:
  struct Step {
    std::optional<std::string> key;     // In an object.
    std::optional<std::int64_t> index;  // In an array: from 0, or from the end if negative.
  };

  void read_pointer(std::string_view path);
  bool read_step(std::string_view& rest);
  static std::optional<std::string_view> follow(const Step& step, std::string_view json);

  std::vector<Step> steps_;
};

}  // namespace weir::expressions
