// The optional tables of abi/changes.h.
#pragma once

#include <weir/detail/tables.hpp>

namespace weir::detail {

struct DestinationChangesTable : DestinationTable {
  static ChangingDestination& changing(InstanceOf& me) {
    return static_cast<ChangingDestination&>(*me.object);
  }

  static void sight(InstanceOf& me, std::uint32_t* sight) {
    const Sight wanted = changing(me).sight();
    if (wanted.rows) *sight |= WEIR_SEES_ROWS;
    if (wanted.first) *sight |= WEIR_SEES_FIRST;
    if (wanted.bad_rows) *sight |= WEIR_SEES_BAD_ROWS;
  }
  static void see_rows(InstanceOf& me, ArrowArray* chunk) {
    changing(me).see_rows(import_chunk(*chunk, me.inputs[0]));
  }
  static void see_bad_row(InstanceOf& me, weir_text record, const std::size_t* places) {
    changing(me).see_bad_row({from_c(record), {places, me.inputs[0].size()}});
  }
  static void count(InstanceOf& me, weir_changes* changes) {
    const Changes counted = changing(me).changes();
    changes->inserted = counted.inserted;
    changes->updated = counted.updated;
    changes->deleted = counted.deleted;
  }

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_destination_changes* offered_by() {
    if constexpr (std::is_base_of_v<ChangingDestination, T>) {
      static constexpr weir_destination_changes functions{sizeof functions, Guarded<sight>::call,
                                                          Guarded<see_rows>::call, Guarded<see_bad_row>::call,
                                                          Guarded<count>::call};
      return &functions;
    }
    return nullptr;
  }
};

struct TransformOriginsTable : TransformTable {
  static void origin(InstanceOf& me, std::size_t output, std::size_t column, std::size_t* origin) {
    *origin = me.object->origin_of({output}, column).value_or(WEIR_NO_ORIGIN);
  }

  template <std::uint32_t its_kind>
  WEIR_DETAIL_LOCAL static const weir_transform_origins* offered_by() {
    if constexpr (its_kind == WEIR_TRANSFORM) {
      static constexpr weir_transform_origins functions{sizeof functions, Guarded<origin>::call};
      return &functions;
    }
    return nullptr;
  }
};

}  // namespace weir::detail
