// Reading Function::signature.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::expressions {

struct Parameter {
  std::string_view name;
  std::string_view kinds;
  bool optional = false;
  bool repeats = false;
};

struct Signature {
  explicit Signature(std::string_view text);

  /// With the first name only.
  std::string to_string() const;

  std::vector<std::string_view> names;
  std::vector<Parameter> parameters;
  std::string_view result;
  std::string_view after_names;
};

/// The function's name and its aliases.
std::vector<std::string_view> names_in(std::string_view signature);
/// The parts of `a|b|c`.
std::vector<std::string_view> alternatives(std::string_view text);

}  // namespace weir::expressions
