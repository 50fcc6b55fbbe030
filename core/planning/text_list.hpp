// A list of texts that a component gives.
#pragma once

#include <weir/options.hpp>

#include "planning/instance.hpp"

namespace weir::core {

/// Calls `list`, which may be null, with these arguments and then an output. Throws as Instance::call() does.
template <class List, class... Arguments>
TextList ask_for_list(const Instance& instance, List list, Arguments... arguments) {
  struct Output : weir_text_output {
    TextList* texts;
  };
  const auto add = [](const weir_text_output* self, weir_text text, weir_error* error) {
    return detail::guard(
        error, [&] { static_cast<const Output*>(self)->texts->emplace_back(detail::from_c(text)); });
  };
  TextList texts;
  const Output output{{sizeof(weir_text_output), add}, &texts};
  instance.call(list, arguments..., static_cast<const weir_text_output*>(&output));
  return texts;
}

}  // namespace weir::core
