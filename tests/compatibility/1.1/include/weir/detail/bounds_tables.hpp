// The optional tables of abi/bounds.h.
#pragma once

#include <weir/abi/bounds.h>

#include <weir/detail/tables.hpp>

namespace weir::detail {

struct TransformBoundsTable : TransformTable {
  template <class T>
  static void bounds(InstanceOf& me, ArrowArray* raw) {
    const std::optional<Chunk> chunk = static_cast<T&>(*me.object).input_bounds();
    if (chunk) export_chunk(*chunk).move_to(*raw);
  }

  /// For a Transform with `std::optional<Chunk> input_bounds()`.
  template <class T>
  WEIR_DETAIL_LOCAL static const weir_transform_bounds* offered_by() {
    if constexpr (std::is_base_of_v<Transform, T> && requires(T& transform) { transform.input_bounds(); }) {
      static constexpr weir_transform_bounds functions{sizeof functions, Guarded<bounds<T>>::call};
      return &functions;
    }
    return nullptr;
  }
};

struct SourceBoundsTable : SourceTable {
  template <class T>
  static void narrow(InstanceOf& me, ArrowArray* bounds) {
    static_cast<T&>(*me.object).narrow_to(import_chunk(*bounds, me.outputs[0]));
  }

  /// For a Source with `void narrow_to(Chunk bounds)`.
  template <class T>
  WEIR_DETAIL_LOCAL static const weir_source_bounds* offered_by() {
    if constexpr (std::is_base_of_v<Source, T> && requires(T& source) { source.narrow_to(Chunk()); }) {
      static constexpr weir_source_bounds functions{sizeof functions, Guarded<narrow<T>>::call};
      return &functions;
    }
    return nullptr;
  }
};

}  // namespace weir::detail
