// One instance of a component, and the weir_host through which it reaches its run.
#pragma once

#include <weir/abi.h>

#include <weir/detail/boundary.hpp>

#include "files/file_service.hpp"
#include "job/spec.hpp"
#include "messages/crash_notes.hpp"
#include "messages/problem.hpp"
#include "planning/session.hpp"

namespace weir::core {

/// What the instances of one step or action have in common.
struct Surroundings {
  Surroundings(Session& session_, const Usage& usage_, const Setting& options_);
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;

  bool is_cancelled() const { return session.is_stopping() || (!is_wanted && !session.is_shielded); }

  Session& session;
  const Usage& usage;
  PluginValue options;
  FileService files;
  std::uint32_t chunk_rows;
  const char* crash_name;
  std::atomic<bool> is_wanted = true;  // Somebody will read what it makes.
};

class Instance : weir_host {
 public:
  /// Loads the plugin and creates the instance.
  explicit Instance(Surroundings& around, bool muted = false);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { tell(component_.destroy); }

  weir_source source() const { return table<weir_source>(); }
  weir_transform transform() const { return table<weir_transform>(); }
  weir_destination destination() const { return table<weir_destination>(); }
  weir_action action() const { return table<weir_action>(); }

  /// The component's optional table of that name, or null.
  template <class Table>
  const Table* extension(const char* name) const {
    const auto* found =
        static_cast<const Table*>(component_.extension ? component_.extension(&component_, name) : nullptr);
    return found && found->size >= sizeof(Table) ? found : nullptr;
  }

  /// From here on its table is empty, so calls do nothing: another process does this step's work.
  void stand_down() { stands_down_ = true; }

  /// Calls a function of the component's table, unless it is null. Throws Error or Stopped.
  template <class Function, class... Arguments>
  weir_status call(Function function, Arguments... arguments) const {
    const InStep in_step(around_.crash_name);
    constexpr bool emits = (... || (std::is_convertible_v<Arguments, const weir_source_output*> ||
                                    std::is_convertible_v<Arguments, const weir_transform_output*>));
    const weir_status status = function ? detail::call(function, self_, arguments...) : WEIR_OK;
    if (status == WEIR_ENOUGH && !emits) throw bug("it answered WEIR_ENOUGH from a call that emits no rows");
    return status;
  }

  /// The same for a function that can't fail.
  template <class Function, class... Arguments>
  void tell(Function function, Arguments... arguments) const {
    const InStep in_step(around_.crash_name);
    if (function) function(self_, arguments...);
  }

  /// Set while a further instance repeats the first one's set-up, so that each note shows once.
  bool is_muted;

 private:
  template <class Table>
  Table table() const {
    return stands_down_ ? Table{} : detail::sized_copy(*static_cast<const Table*>(component_.table));
  }

  static const Instance& of(const weir_host* host) { return *static_cast<const Instance*>(host); }
  static weir_host services(const Surroundings& around);

  Surroundings& around_;
  const weir_component& component_;
  void* self_ = nullptr;
  bool stands_down_ = false;
};

/// The exception being handled, as an error. Stopped is thrown on.
Error current_error();

/// An error of a step or an action, placed at the option that it blames.
Problem problem_in(const Usage& usage, Error error);

}  // namespace weir::core
