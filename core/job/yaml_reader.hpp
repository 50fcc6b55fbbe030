// Job files in YAML.
#pragma once

#include <weir/setting.hpp>
#include "files/codec.hpp"

namespace weir::core {

/// By its extension.
inline bool is_yaml_name(std::string_view name) {
  return has_extension(name, ".yaml") || has_extension(name, ".yml");
}

/// Reads one document, and keeps each value's place. A plain scalar has the form that YAML 1.2 gives it, but
/// for a number with a leading zero, which is text. Throws Problems at the first fault, a repeated key among
/// them.
Setting read_yaml(std::string_view text);

}  // namespace weir::core
