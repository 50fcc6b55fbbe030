#include "job/wiring.hpp"

#include "job/options.hpp"

namespace weir::core {

Link link_to(const std::vector<StepSpec>& steps, const Setting& name) {
  const std::string_view text = name.text;
  for (std::size_t end = text.size(); end != std::string_view::npos && end > 0;
       end = text.rfind('.', end - 1)) {
    const auto step = std::ranges::find(steps, text.substr(0, end), &StepSpec::id);
    if (step == steps.end()) continue;
    if (step->info.role == Role::Destination) {
      refuse(name.place, mistake(step->subject + " is a destination, and has no rows to read"));
    }
    return {static_cast<std::size_t>(step - steps.begin()),
            std::string(text.substr(std::min(end + 1, text.size()))),
            {},
            name.place};
  }
  std::vector<std::string> ids;
  for (const auto& step : steps) {
    if (step.info.role != Role::Destination) ids.push_back(step.id);
  }
  const std::string_view id = text.substr(0, text.rfind('.'));
  refuse(name.place, mistake("there is no step " + quote(id)).with_hint(suggest(id, ids)));
}

std::vector<Link> links_above(const std::vector<StepSpec>& steps, std::size_t reader) {
  const Place place = reader < steps.size() ? steps[reader].written.place : Place();
  std::size_t end = reader;
  while (end > 0 && steps[end - 1].info.role == Role::Destination) --end;
  if (end == 0) {
    refuse(place, mistake("there is no source or transform above this step")
                      .with_hint("add one, or name one in \"from\""));
  }
  std::size_t begin = end - 1;
  while (begin > 0 && steps[begin].info.role == Role::Source && steps[begin - 1].info.role == Role::Source)
    --begin;
  std::vector<Link> links;
  for (std::size_t step = begin; step < end; ++step) links.push_back({step, {}, {}, place});
  return links;
}

namespace {

std::vector<Link> links_of(const std::vector<StepSpec>& steps, std::size_t reader,
                           const Substitution& substitution) {
  const StepSpec& step = steps[reader];
  std::vector<Link> links;
  if (const Setting* with = step.written.find("with"); with && step.info.role == Role::Transform) {
    for (const auto& name : read_option(substitution.apply(*with), {"with", "map<text>"}).items) {
      if (name.key.empty()) refuse(name.key_place, mistake("a side input needs a name"));
      links.push_back(link_to(steps, name));
      links.back().side = name.key;
    }
  }
  const Setting* from = step.written.find("from");
  if (!from) {
    for (auto& link : links_above(steps, reader)) links.push_back(std::move(link));
    return links;
  }
  const Setting names = read_option(substitution.apply(*from), {"from", "list<text>"});
  if (names.items.empty()) refuse(from->place, mistake("\"from\" names no step"));
  for (const auto& name : names.items) links.push_back(link_to(steps, name));
  return links;
}

class Sorter {
 public:
  explicit Sorter(const std::vector<StepSpec>& steps) : steps_(steps), placed_(steps.size()) {}

  std::vector<std::size_t> sort() {
    for (std::size_t step = 0; step < steps_.size(); ++step) visit(step);
    return std::move(order_);
  }

 private:
  void visit(std::size_t step) {
    if (placed_[step]) return;
    path_.push_back(step);
    for (const auto& link : steps_[step].links) {
      if (const auto again = std::ranges::find(path_, link.step); again != path_.end()) {
        std::string cycle;
        for (auto at = again; at != path_.end(); ++at)
          cycle += quote(steps_[*at].id) + (at == again ? " reads " : ", which reads ");
        refuse(link.place, mistake("the steps form a cycle: " + cycle + quote(steps_[link.step].id)));
      }
      visit(link.step);
    }
    path_.pop_back();
    placed_[step] = true;
    order_.push_back(step);
  }

  const std::vector<StepSpec>& steps_;
  std::vector<bool> placed_;
  std::vector<std::size_t> path_;
  std::vector<std::size_t> order_;
};

}  // namespace

std::vector<std::size_t> wire(std::vector<StepSpec>& steps, const Substitution& substitution,
                              Problems& problems) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].info.role == Role::Source) continue;
    problems.attempt(steps[i].written.place, steps[i].subject,
                     [&] { steps[i].links = links_of(steps, i, substitution); });
  }
  std::vector<std::size_t> order;
  problems.attempt({}, {}, [&] { order = Sorter(steps).sort(); });
  return order;
}

}  // namespace weir::core
