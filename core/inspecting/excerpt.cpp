#include "inspecting/excerpt.hpp"

#include "job/wiring.hpp"

namespace weir::core {
namespace {

template <class Change>
void change_links(Excerpt& excerpt, Change change) {
  for (auto& step : excerpt.job.steps) std::ranges::for_each(step.links, change);
  std::ranges::for_each(excerpt.links, change);
}

}  // namespace

std::vector<bool> steps_above(const std::vector<StepSpec>& steps, std::vector<Link> links) {
  std::vector<bool> above(steps.size());
  while (!links.empty()) {
    const std::size_t step = links.back().step;
    links.pop_back();
    if (above[step]) continue;
    above[step] = true;
    links.insert(links.end(), steps[step].links.begin(), steps[step].links.end());
  }
  return above;
}

Excerpt excerpt_at(const JobSpec& job, const std::optional<std::string>& step) {
  Excerpt excerpt{{.params = job.params}};
  const auto named = step ? std::ranges::find(job.steps, *step, &StepSpec::id) : job.steps.end();
  if (named != job.steps.end() && named->info.role == Role::Destination) {
    excerpt.links = named->links;
  } else {
    excerpt.links = step ? std::vector{link_to(job.steps, *step)} : links_above(job.steps, job.steps.size());
    excerpt.is_whole_step = excerpt.links.size() == 1 && excerpt.links.front().output.empty();
  }

  const std::vector<bool> is_kept = steps_above(job.steps, excerpt.links);
  std::vector<std::size_t> new_index(job.steps.size());
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    new_index[i] = excerpt.job.steps.size();
    if (is_kept[i]) excerpt.job.steps.push_back(job.steps[i]);
  }
  for (const std::size_t i : job.upstream_first) {
    if (is_kept[i]) excerpt.job.upstream_first.push_back(new_index[i]);
  }
  change_links(excerpt, [&](Link& link) { link.step = new_index[link.step]; });
  return excerpt;
}

void insert_below(Excerpt& excerpt, std::size_t source, StepSpec step) {
  JobSpec& job = excerpt.job;
  const std::size_t added = job.steps.size();
  change_links(excerpt, [&](Link& link) {
    // A link to an output that a source can't have stays, to be refused in the source's name.
    if (link.step == source && link.output.empty()) link.step = added;
  });
  step.id = job.steps[source].id;
  step.subject = job.steps[source].subject;
  step.links = {Link{source}};
  job.steps.push_back(std::move(step));
  job.upstream_first.insert(std::ranges::find(job.upstream_first, source) + 1, added);
}

}  // namespace weir::core
