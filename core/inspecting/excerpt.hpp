// The part of a job that leads to one step.
#pragma once

#include "job/spec.hpp"

namespace weir::core {

struct Excerpt {
  /// Only the steps that `links` lead to, with no actions and no commits.
  JobSpec job;
  std::vector<Link> links;
  /// One step was meant, and none of its outputs in particular.
  bool is_whole_step = false;
};

/// `step` is `id` or `id.output`; a destination stands for what it would be given. Without one, it is what a
/// further step at the end of the job would read. Throws Problems.
Excerpt excerpt_at(const JobSpec& job, const std::optional<std::string>& step);

/// Marks the steps that `links` lead to, at any distance.
std::vector<bool> steps_above(const std::vector<StepSpec>& steps, std::vector<Link> links);

/// Puts `step` between a source and all that read it.
void insert_below(Excerpt& excerpt, std::size_t source, StepSpec step);

}  // namespace weir::core
