// One instance of a component, and the host as it sees it.
#pragma once

#include <weir/abi.h>

#include <weir/detail/extension.hpp>
#include <weir/detail/host_base.hpp>

#include "lending/tables.hpp"
#include "messages/crash_notes.hpp"
#include "planning/step_services.hpp"

namespace weir::core {

class Instance final : detail::HostBase {
 public:
  /// A further instance is muted while it repeats the first one's set-up, so that each note shows once.
  enum class Voice : std::uint8_t { Heard, Muted };

  /// Loads the plugin and creates the instance.
  explicit Instance(StepServices& services, Voice voice_ = Voice::Heard);
  ~Instance() override { close(); }

  weir_source source() const { return table<weir_source>(); }
  weir_transform transform() const { return table<weir_transform>(); }
  weir_destination destination() const { return on_trial_.value_or(table<weir_destination>()); }
  weir_action action() const { return table<weir_action>(); }

  /// The component's optional table of that type, or null.
  template <class Table>
  const Table* extension() const {
    return on_trial_ ? nullptr : detail::extension_of<Table>(component_);
  }

  /// From here on its table is empty, so calls do nothing: the step has no work, or another process does it.
  void stand_down() { stands_down_ = true; }
  /// Destroys the component's instance now, and stands down. Its optional tables must not be called again.
  void close() {
    if (!is_closed_) tell(component_.destroy);
    is_closed_ = true;
    stand_down();
  }
  bool is_stood_down() const { return stands_down_; }

  /// From here on, a destination has no function but this in place of `write`, and no optional table.
  void try_with(decltype(weir_destination::write) write) { on_trial_ = weir_destination{.write = write}; }

  /// Calls a function of the component's table, unless it is null. Throws Error or Stopped.
  template <class Function, class... Arguments>
  weir_status call(Function function, Arguments... arguments) const {
    if (!function) return WEIR_OK;
    const InStep in_step(services_.crash_name);
    const weir_status status = detail::call(function, self_, arguments...);
    constexpr bool emits = (is_output<Arguments> || ...);
    if (status == WEIR_ENOUGH && !emits) throw bug("it answered WEIR_ENOUGH from a call that emits no rows");
    return status;
  }

  /// The same for a function that can't fail.
  template <class Function, class... Arguments>
  void tell(Function function, Arguments... arguments) const {
    const InStep in_step(services_.crash_name);
    if (function) function(self_, arguments...);
  }

  Voice voice;

 private:
  template <class Argument>
  static constexpr bool is_output = std::is_convertible_v<Argument, const weir_source_output*> ||
                                    std::is_convertible_v<Argument, const weir_transform_output*>;

  template <class Table>
  Table table() const {
    return stands_down_ ? Table{} : detail::sized_copy(*static_cast<const Table*>(component_.table));
  }

  void log(std::uint32_t level, std::string_view message) override;
  void log_about(std::uint32_t level, const Error& note) override;
  void progress(std::uint64_t done, std::uint64_t total) override;
  void published() override { services_.session.mark_published(); }
  bool is_cancelled() noexcept override { return services_.is_cancelled(); }
  void* borrow(std::string_view type, std::string_view name) noexcept override;
  void* share(const char* type, const char* identity, MakeResource make) override;
  const void* host_extension(std::string_view name) noexcept override { return lent_table(name); }
  weir_file* open_file(const char* path) override { return services_.files.open(path); }
  weir_file* create_file(weir_file** existing) override { return services_.files.create(existing); }
  weir_file* scratch_file() override { return services_.files.scratch(); }

  StepServices& services_;
  const weir_component& component_;
  void* self_ = nullptr;
  bool stands_down_ = false;
  bool is_closed_ = false;
  std::optional<weir_destination> on_trial_;
};

}  // namespace weir::core
