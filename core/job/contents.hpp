// A job as it was written, before anything is checked.
#pragma once

#include <optional>
#include <weir/job.hpp>

namespace weir {

struct Job::Contents {
  struct SyntaxError {
    std::string message;
    Place place;
  };

  Setting root = Setting::map();
  /// Where a job file has a component's name, `root` has an index into these, as a number with no place.
  std::vector<OwnComponent> components;
  std::string name;
  std::string text;
  std::optional<SyntaxError> syntax_error;
};

}  // namespace weir
