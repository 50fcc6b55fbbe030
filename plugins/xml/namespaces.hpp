// Which namespace a name is in. A prefix that nothing declares is no error: such a name is only its spelling.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "xml/plain_scanner.hpp"

namespace weir::xml {

/// A hash of a namespace's URI, and so the same in every file, thread and shard.
using Space = std::uint64_t;
inline constexpr Space no_space = 0;

constexpr Space space_of(std::string_view uri) {
  Space hash = 0xCBF29CE484222325;  // FNV-1a.
  for (const char c : uri) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return uri.empty() ? no_space : hash;
}

inline constexpr std::string_view xsi_uri = "http://www.w3.org/2001/XMLSchema-instance";

inline std::string_view local_part(std::string_view name) { return name.substr(name.find(':') + 1); }
inline std::string_view prefix_of(std::string_view name) {
  const std::size_t colon = name.find(':');
  return name.substr(0, colon == std::string_view::npos ? 0 : colon);
}

/// The prefix that an attribute declares, if it is `xmlns` or `xmlns:prefix`.
inline std::optional<std::string_view> declared_prefix(std::string_view attribute) {
  if (attribute == "xmlns") return "";
  return attribute.starts_with("xmlns:") ? std::optional(local_part(attribute)) : std::nullopt;
}

/// What two names share if they are one.
struct Name {
  static Name of(Space space, std::string_view written) {
    return {space, space == no_space ? written : local_part(written)};
  }
  auto operator<=>(const Name&) const = default;

  Space space;
  std::string_view text;  // The local part; in no namespace, all of it.
};

/// The declarations in force, as a document is read.
class Namespaces {
 public:
  /// An element starts, with these attributes, or ends.
  void open(Attributes attributes);
  void close();

  Space of_element(std::string_view name) const {
    return declared_.empty() ? no_space : of_prefix(prefix_of(name));
  }
  Space of_attribute(std::string_view name) const;

  /// Whether an element, in `space`, is the one that an option calls `wanted`.
  bool is_named(std::string_view element, Space space, std::string_view wanted) const {
    return element == wanted ||
           (space != no_space && local_part(element) == local_part(wanted) && of_element(wanted) == space);
  }

 private:
  using Bindings = std::map<std::string, std::vector<Space>, std::less<>>;  // By prefix, the innermost last.

  struct Declaration {
    std::size_t depth;
    Bindings::iterator binding;
  };

  Space of_prefix(std::string_view prefix) const;

  Bindings bindings_;
  std::vector<Declaration> declared_;
  std::size_t depth_ = 0;
};

}  // namespace weir::xml
