// An instance of a step that is only asked things, and never bound or opened.
#pragma once

#include "planning/instance.hpp"

namespace weir::core {

struct StepProbe {
  StepProbe(Session& session, StepSpec step)
      : spec(std::move(step)),
        services(session, spec, spec.options),
        instance(services, Instance::Voice::Muted) {
    instance.voice = Instance::Voice::Heard;
  }

  const StepSpec spec;
  StepServices services;
  Instance instance;
};

}  // namespace weir::core
