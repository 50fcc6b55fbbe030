// The optional tables of abi/tables.h and abi/follow.h.
#pragma once

#include <weir/detail/changes_tables.hpp>
#include <weir/listing.hpp>

namespace weir::detail {

struct SourceTablesTable : SourceTable {
  template <class T>
  static void list(InstanceOf& me, const weir_table_choice* choice) {
    me.listing = T::list_tables(me.options, me.services, TableChoice(*choice));
  }

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_source_tables* offered_by() {
    if constexpr (requires(const Options& options, Services services, const TableChoice& choice) {
                    T::list_tables(options, services, choice);
                  }) {
      static constexpr weir_source_tables functions{sizeof functions, Guarded<list<T>>::call};
      return &functions;
    }
    return nullptr;
  }
};

struct SourceHoldingsTable : SourceTable {
  template <class T>
  static void survey(InstanceOf& me, const weir_holdings_request* raw, const weir_text_output* lines) {
    HoldingsRequest request{Owner(raw->owner), {}, raw->releases != 0};
    for (const weir_text& state : std::span(raw->states, raw->state_count))
      request.states.emplace_back(from_c(state));
    for (const auto& line : T::survey_holdings(me.options, me.services, request))
      call(lines->add, lines, to_c(line));
  }

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_source_holdings* offered_by() {
    if constexpr (requires(const Options& options, Services services, const HoldingsRequest& request) {
                    T::survey_holdings(options, services, request);
                  }) {
      static constexpr weir_source_holdings functions{sizeof functions, Guarded<survey<T>>::call};
      return &functions;
    }
    return nullptr;
  }
};

struct DestinationTurnTable : DestinationChangesTable {
  static void turn(InstanceOf& me, std::uint64_t* turn) { *turn = changing(me).turn(); }

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_destination_turn* offered_by() {
    if constexpr (std::is_base_of_v<ChangingDestination, T>) {
      static constexpr weir_destination_turn functions{sizeof functions, Guarded<turn>::call};
      return &functions;
    }
    return nullptr;
  }
};

}  // namespace weir::detail
