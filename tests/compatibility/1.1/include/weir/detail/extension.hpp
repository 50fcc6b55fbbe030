// The name under which each optional table of the ABI is offered and asked for. Both the SDK and the host use
// this.
#pragma once

#include <weir/abi/bounds.h>
#include <weir/abi/changes.h>
#include <weir/abi/follow.h>
#include <weir/abi/forecast.h>
#include <weir/abi/gather.h>
#include <weir/abi/plugin.h>
#include <weir/abi/shards.h>
#include <weir/abi/state.h>
#include <weir/abi/tables.h>
#include <weir/abi/transform.h>

namespace weir::detail {

constexpr const char* extension_name(const weir_source_shards* /*table*/) { return WEIR_SOURCE_SHARDS; }
constexpr const char* extension_name(const weir_destination_shards* /*table*/) {
  return WEIR_DESTINATION_SHARDS;
}
constexpr const char* extension_name(const weir_source_state* /*table*/) { return WEIR_SOURCE_STATE; }
constexpr const char* extension_name(const weir_destination_state* /*table*/) {
  return WEIR_DESTINATION_STATE;
}
constexpr const char* extension_name(const weir_destination_changes* /*table*/) {
  return WEIR_DESTINATION_CHANGES;
}
constexpr const char* extension_name(const weir_transform_places* /*table*/) { return WEIR_TRANSFORM_PLACES; }
constexpr const char* extension_name(const weir_transform_origins* /*table*/) {
  return WEIR_TRANSFORM_ORIGINS;
}
constexpr const char* extension_name(const weir_destination_forecast* /*table*/) {
  return WEIR_DESTINATION_FORECAST;
}
constexpr const char* extension_name(const weir_source_bounds* /*table*/) { return WEIR_SOURCE_BOUNDS; }
constexpr const char* extension_name(const weir_transform_bounds* /*table*/) { return WEIR_TRANSFORM_BOUNDS; }
constexpr const char* extension_name(const weir_transform_gather* /*table*/) { return WEIR_TRANSFORM_GATHER; }
constexpr const char* extension_name(const weir_source_tables* /*table*/) { return WEIR_SOURCE_TABLES; }
constexpr const char* extension_name(const weir_source_holdings* /*table*/) { return WEIR_SOURCE_HOLDINGS; }
constexpr const char* extension_name(const weir_destination_turn* /*table*/) { return WEIR_DESTINATION_TURN; }

/// The component's optional table of that type, or null where it has none, or too short a one.
template <class Table>
const Table* extension_of(const weir_component& component) {
  if (!component.extension) return nullptr;
  const char* name = extension_name(static_cast<const Table*>(nullptr));
  const auto* table = static_cast<const Table*>(component.extension(&component, name));
  return table && table->size >= sizeof(Table) ? table : nullptr;
}

}  // namespace weir::detail
