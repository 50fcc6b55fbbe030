// The C tables behind state.hpp.
#pragma once

#include <weir/detail/tables.hpp>
#include <weir/state.hpp>

namespace weir::detail {

template <class T>
concept Remembers = requires(const Options& options, Services services) { T::remembers(options, services); };
template <class T>
concept HasTarget =
    requires(const Options& options, Services services) { WriteTarget(T::target(options, services)); };
template <class T>
concept KeepsStates =
    requires(const Options& options, Services services) { T::state_keeper(options, services); };

struct SourceStateTable : SourceTable {
  WEIR_APART static void tell(InstanceOf& me, std::optional<Remembering> said, weir_remembering& raw) {
    if (!said) return;
    me.identity = std::move(said->identity);
    raw.identity = me.identity.c_str();
    raw.traits = (said->rereads ? WEIR_REREADS : 0) | (said->parts_keys ? WEIR_PARTS_KEYS : 0);
  }
  template <class T>
  static void describe(InstanceOf& me, weir_remembering* raw) {
    tell(me, T::remembers(me.options, me.services), *raw);
  }
  static void save(InstanceOf& me, std::uint64_t records, std::uint32_t is_last, weir_text* state) {
    me.saved = me.object->save_state(records, is_last != 0);
    *state = to_c(me.saved);
  }
  static void next_stop(InstanceOf& me, std::uint64_t records, std::uint64_t* stop) {
    *stop = me.object->next_stop(records).value_or(WEIR_NO_STOP);
  }
  static void reached(InstanceOf& me, std::uint64_t records) { me.object->reached(records); }

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_source_state* offered_by() {
    if constexpr (Remembers<T>) {
      static constexpr weir_source_state functions{sizeof functions, Guarded<describe<T>>::call,
                                                   Guarded<save>::call, Guarded<next_stop>::call,
                                                   Guarded<reached>::call};
      return &functions;
    }
    return nullptr;
  }
};

struct DestinationStateTable : DestinationTable {
  WEIR_APART static void tell(InstanceOf& me, WriteTarget said, weir_target& raw) {
    me.target = std::move(said);
    const WriteTarget& target = me.target;
    me.key.clear();
    for (const auto& column : target.key) me.key.push_back(column.c_str());
    me.key.push_back(nullptr);
    raw.database = target.database.c_str();
    raw.table = target.table.c_str();
    raw.mode = target.mode.c_str();
    raw.key = me.key.data();
    if (target.drops_earlier) raw.traits |= WEIR_DROPS_EARLIER;
    if (target.needs_all_rows) raw.traits |= WEIR_NEEDS_ALL_ROWS;
    if (target.merges_by_key) raw.traits |= WEIR_MERGES_BY_KEY;
    if (target.replaces_by_key) raw.traits |= WEIR_REPLACES_BY_KEY;
  }
  WEIR_APART static StateChange change_from(const weir_state_change& raw) {
    StateChange change{raw.name, raw.from, raw.to, raw.clears != 0 || raw.to == 0, {}};
    change.entries.reserve(raw.entry_count);
    for (const auto& entry : std::span(raw.entries, raw.entry_count)) {
      change.entries.push_back({from_c(entry.key), from_c(entry.value)});
    }
    return change;
  }
  WEIR_APART static StateKeeper::Visit adding_to(const weir_state_output* output) {
    return [output](std::string_view key, std::string_view value) {
      call(output->add, output, to_c(key), to_c(value));
    };
  }
  static void store(InstanceOf& me, const weir_state_change* change, std::uint32_t* is_stored) {
    *is_stored = me.object->store_state(change_from(*change)) ? 1 : 0;
  }

  template <class T>
  static void describe(InstanceOf& me, weir_target* raw) {
    tell(me, T::target(me.options, me.services), *raw);
  }

  template <class T>
  struct Keeping {
    static StateKeeper& keeper(InstanceOf& me) {
      if (!me.keeper) me.keeper = T::state_keeper(me.options, me.services);
      return *me.keeper;
    }
    static void lock(InstanceOf& me, const char* name) { keeper(me).lock(name); }
    static void list(InstanceOf& me, const weir_state_output* output) {
      for (const auto& name : keeper(me).names()) adding_to(output)(name, {});
    }
    static void load(InstanceOf& me, const char* name, const weir_state_output* output,
                     std::uint64_t* revision) {
      *revision = keeper(me).load(name, adding_to(output));
    }
    static void has_table(InstanceOf& me, const char* table, std::uint32_t* exists) {
      *exists = keeper(me).has_table(table) ? 1 : 0;
    }
    static void store_alone(InstanceOf& me, const weir_state_change* change, std::uint32_t* is_stored) {
      *is_stored = keeper(me).store(change_from(*change)) ? 1 : 0;
    }
  };

  template <class T>
  WEIR_DETAIL_LOCAL static const weir_destination_state* offered_by() {
    [[maybe_unused]] constexpr auto complete = Guarded<forward<&Destination::complete_load>>::call;
    if constexpr (KeepsStates<T>) {
      static constexpr weir_destination_state keeping{sizeof keeping,
                                                      Guarded<describe<T>>::call,
                                                      Guarded<Keeping<T>::lock>::call,
                                                      Guarded<Keeping<T>::list>::call,
                                                      Guarded<Keeping<T>::load>::call,
                                                      Guarded<Keeping<T>::has_table>::call,
                                                      Guarded<Keeping<T>::store_alone>::call,
                                                      Guarded<store>::call,
                                                      complete};
      return &keeping;
    } else if constexpr (HasTarget<T>) {
      static constexpr weir_destination_state describing{
          sizeof describing, Guarded<describe<T>>::call, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
          complete};
      return &describing;
    }
    return nullptr;
  }
};

}  // namespace weir::detail
