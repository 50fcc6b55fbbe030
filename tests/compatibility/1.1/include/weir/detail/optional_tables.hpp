// The optional tables that the SDK offers. Each has a struct here, an entry in optional_tables_of(), and its
// name in extension.hpp.
#pragma once

#include <weir/description.hpp>
#include <weir/detail/bounds_tables.hpp>
#include <weir/detail/changes_tables.hpp>
#include <weir/detail/extension.hpp>
#include <weir/detail/listing_tables.hpp>
#include <weir/detail/state_tables.hpp>
#include <weir/detail/tables.hpp>
#include <weir/text_format.hpp>

namespace weir::detail {

struct SourceShardsTable : SourceTable {
  WEIR_APART static void plan(InstanceOf& me, const weir_source_request* request,
                              const weir_plan_output* output, ArrowSchema* schema) {
    const PlanOutput out(*output);
    export_schema(construct(me, *request, &out, nullptr)).move_to(*schema);
  }
  WEIR_APART static void resume(InstanceOf& me, const weir_source_request* request, const weir_share* raw) {
    const Share share(*raw);
    if (construct(me, *request, nullptr, &share) != share.schema)
      throw bug("it declared other columns in a shard than in the plan");
  }

  template <class T, std::uint32_t its_kind>
  WEIR_DETAIL_LOCAL static const weir_source_shards* offered_by([[maybe_unused]] const Abilities& said) {
    if constexpr (its_kind == WEIR_SOURCE) {
      static constexpr weir_source_shards by_itself{sizeof by_itself, Guarded<plan>::call,
                                                    Guarded<resume>::call};
      static constexpr weir_source_shards by_file{sizeof(weir_source_shards), nullptr, nullptr};
      if (said.shards == Shards::ByItself) return &by_itself;
      if (said.shards == Shards::ByFile) return &by_file;
    }
    return nullptr;
  }
};

struct DestinationShardsTable : DestinationTable {
  static void record(InstanceOf& me, const char* plan, const char* step, std::uint32_t* is_recorded) {
    *is_recorded = me.object->record(plan, step) ? 1 : 0;
  }

  template <class T, std::uint32_t its_kind>
  WEIR_DETAIL_LOCAL static const weir_destination_shards* offered_by([[maybe_unused]] const Abilities& said) {
    if constexpr (std::is_base_of_v<TextFormat, T>) {
      static constexpr weir_destination_shards encoding_unopened{sizeof(weir_destination_shards), 1, nullptr};
      return &encoding_unopened;
    } else if constexpr (its_kind == WEIR_DESTINATION) {
      static constexpr weir_destination_shards recording{sizeof recording, 0, Guarded<record>::call};
      if (said.shards != Shards::No) return &recording;
    }
    return nullptr;
  }
};

struct ForecastTable : DestinationTable {
  static void foresee(InstanceOf& me, std::uint32_t* foresight) {
    *foresight = static_cast<std::uint32_t>(me.object->foresee());
  }
  WEIR_APART static void foresee_rows(InstanceOf& me, ArrowArray* chunk,
                                      const weir_destination_output* output) {
    BadRows bad(*output);
    me.object->foresee_rows(import_chunk(*chunk, me.inputs[0]), bad);
  }
  template <auto member>
  static void list(InstanceOf& me, const weir_text_output* output) {
    for (const auto& text : ((*me.object).*member)()) call(output->add, output, to_c(text));
  }

  template <class T, std::uint32_t its_kind>
  WEIR_DETAIL_LOCAL static const weir_destination_forecast* offered_by() {
    if constexpr (its_kind == WEIR_DESTINATION) {
      static constexpr weir_destination_forecast all{
          sizeof all, Guarded<foresee>::call, Guarded<foresee_rows>::call,
          Guarded<list<&Destination::foreseen>>::call, Guarded<list<&Destination::text_columns>>::call};
      return &all;
    }
    return nullptr;
  }
};

struct TransformPlacesTable : TransformTable {
  static void wants(InstanceOf& me, std::uint32_t* wants) { *wants = me.object->wants_places() ? 1 : 0; }
  static void see(InstanceOf& me, weir_text file, const std::int64_t* positions, std::size_t count) {
    me.object->see_places(from_c(file), {positions, count});
  }

  template <std::uint32_t its_kind>
  WEIR_DETAIL_LOCAL static const weir_transform_places* offered_by() {
    if constexpr (its_kind == WEIR_TRANSFORM) {
      static constexpr weir_transform_places functions{sizeof functions, Guarded<wants>::call,
                                                       Guarded<see>::call};
      return &functions;
    }
    return nullptr;
  }
};

/// gather.hpp has the table, which its class names.
template <class T>
const weir_transform_gather* gather_table_of() {
  if constexpr (requires {
                  typename T::Gathering;
                  requires std::is_base_of_v<TransformTable, typename T::Gathering>;
                })
    return T::Gathering::functions();
  return nullptr;
}

struct OptionalTable {
  template <class Table>
  OptionalTable(const Table* table_) : name(extension_name(table_)), table(table_) {}

  const char* name;
  const void* table;  // Null where the component lacks it.
};

/// Every optional table, as class T has it. `kind` is that of its weir_component.
template <class T, std::uint32_t kind>
std::vector<OptionalTable> optional_tables_of(const Abilities& said) {
  return {
      SourceShardsTable::offered_by<T, kind>(said), DestinationShardsTable::offered_by<T, kind>(said),
      ForecastTable::offered_by<T, kind>(),         SourceStateTable::offered_by<T>(),
      DestinationStateTable::offered_by<T>(),       DestinationChangesTable::offered_by<T>(),
      TransformOriginsTable::offered_by<kind>(),    TransformPlacesTable::offered_by<kind>(),
      SourceTablesTable::offered_by<T>(),           SourceHoldingsTable::offered_by<T>(),
      DestinationTurnTable::offered_by<T>(),        SourceBoundsTable::offered_by<T>(),
      TransformBoundsTable::offered_by<T>(),        gather_table_of<T>(),
  };
}

}  // namespace weir::detail
