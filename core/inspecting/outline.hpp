// A job's steps and how they are wired, for a picture. No plugin is loaded and no input is opened.
#pragma once

#include <weir/report.hpp>

#include "job/spec.hpp"

namespace weir::core {

struct Outline {
  struct Step {
    std::string id;
    Role role;
    std::string component;
    std::vector<Link> links;
  };
  std::vector<Step> steps;
  /// Only its status and errors are set.
  Report report;
};

/// Parameters and environment variables need no values, unless the wiring depends on them.
Outline outline(const Catalog& catalog, const Job& job, const Context& context);

}  // namespace weir::core
