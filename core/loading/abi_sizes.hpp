// How short a plugin's structs may be. They are as long as in ABI 1.0 or longer, whatever has been added to
// them since, so the host reads them only through copies.
#pragma once

#include <weir/abi.h>

#include <weir/abi/file_system.h>
#include <optional>
#include <weir/detail/boundary.hpp>

namespace weir::core {

template <class Struct>
inline constexpr std::size_t least_size = 0;

#define WEIR_ENDED_WITH(Struct, member) \
  template <>                           \
  inline constexpr std::size_t least_size<Struct> = (offsetof(Struct, member) + sizeof(void*))

WEIR_ENDED_WITH(weir_plugin, components);
WEIR_ENDED_WITH(weir_component, data);
WEIR_ENDED_WITH(weir_option, choices);
WEIR_ENDED_WITH(weir_source, committed);
WEIR_ENDED_WITH(weir_transform, finish);
WEIR_ENDED_WITH(weir_destination, abort);
WEIR_ENDED_WITH(weir_action, run);
WEIR_ENDED_WITH(weir_file_system, move);

#undef WEIR_ENDED_WITH

/// A copy in which the members that the plugin doesn't know are zero; nothing if it is null or too short.
template <class Struct>
std::optional<Struct> read_struct(const void* address) {
  static_assert(least_size<Struct> > 0);
  const auto* theirs = static_cast<const Struct*>(address);
  if (!theirs || theirs->size < least_size<Struct>) return std::nullopt;
  return detail::sized_copy(*theirs);
}

}  // namespace weir::core
