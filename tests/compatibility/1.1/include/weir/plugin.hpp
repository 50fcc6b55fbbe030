// Everything that a plugin needs. One of its files ends with
//
//     WEIR_PLUGIN("name", "1.0.0", FirstComponent, SecondComponent)
#pragma once

#include <weir/abi.h>

#include <weir/component.hpp>
#include <weir/row_format.hpp>

namespace weir::detail {

template <class... Classes>
WEIR_DETAIL_LOCAL const weir_plugin* plugin_of(const char* name, const char* version) noexcept {
  try {
    // Never destroyed: a job may still be running while the process exits.
    static const auto& components = *new std::array{Component::of<Classes>(description_of<Classes>())...};
    static const auto pointers = [] {
      std::array<const weir_component*, sizeof...(Classes) + 1> raw{};
      for (std::size_t i = 0; i < components.size(); ++i) raw[i] = &components[i]->raw();
      return raw;
    }();
    static const weir_plugin plugin{
        sizeof(weir_plugin), WEIR_ABI_MAJOR, WEIR_ABI_MINOR, WEIR_TYPE_SET, name, version, pointers.data()};
    return &plugin;
  } catch (...) {
    return nullptr;
  }
}

}  // namespace weir::detail

#define WEIR_PLUGIN(name, version, ...)                           \
  WEIR_ENTRY const weir_plugin* weir_plugin_entry() {             \
    return ::weir::detail::plugin_of<__VA_ARGS__>(name, version); \
  }
