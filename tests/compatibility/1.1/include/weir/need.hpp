// Which columns, and which parts of them, the steps below will look at.
#pragma once

#include <weir/abi/arrow.h>

#include <weir/type.hpp>

namespace weir {

enum class Use : std::uint8_t {
  None = WEIR_NEED_NONE,    // May be left null.
  Shown = WEIR_NEED_SHOWN,  // Give the value where it fits, and else null; it never makes a bad row.
  Used = WEIR_NEED_USED,
};

/// The use made of one field. It has a child for each of the field's own, or for a list's element.
struct Need {
  Use use = Use::None;
  std::vector<Need> children;

  /// Raises this field and everything in it to at least `least`.
  WEIR_APART void raise(Use least) {
    use = std::max(use, least);
    for (auto& child : children) child.raise(least);
  }

  /// Raises each part to its use in `other`, which is of the same type.
  WEIR_APART void raise(const Need& other) {
    use = std::max(use, other.use);
    for (std::size_t i = 0; i < children.size(); ++i) children[i].raise(other.children[i]);
  }
};

/// A Need for each column of a schema.
using Needs = std::vector<Need>;

WEIR_APART Needs needs_of(std::span<const Field> fields, Use use) {
  Needs needs(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) needs[i] = {use, needs_of(fields[i].type.fields(), use)};
  return needs;
}

namespace detail {

/// Reads a needs array, and moves `at` past it.
WEIR_APART Needs read_needs(std::span<const Field> fields, const std::uint8_t*& at) {
  Needs needs(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    needs[i].use = static_cast<Use>(*at++);
    needs[i].children = read_needs(fields[i].type.fields(), at);
  }
  return needs;
}

/// Appends a needs array, with each parent raised to its children. Gives the highest use in it.
WEIR_APART Use write_needs(const Needs& needs, std::vector<std::uint8_t>& out) {
  Use highest = Use::None;
  for (const auto& need : needs) {
    const std::size_t at = out.size();
    out.push_back(0);
    const Use use = std::max(need.use, write_needs(need.children, out));
    out[at] = static_cast<std::uint8_t>(use);
    highest = std::max(highest, use);
  }
  return highest;
}

}  // namespace detail
}  // namespace weir
