#pragma once

#include <weir/builder.hpp>

namespace weir {

/// Appends what a parser has made of some text, if anything, and gives whether it had.
template <class T>
bool append_if(Builder& out, const std::optional<typename T::Value>& value) {
  if (value) out.append<T>(*value);
  return value.has_value();
}

}  // namespace weir
