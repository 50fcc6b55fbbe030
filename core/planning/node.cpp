#include "planning/node.hpp"

namespace weir::core {

const Schema& Edge::schema() const { return side ? from->outputs[output].schema : to->input; }

Node::Node(Session& session, StepSpec spec_, std::size_t step_)
    : spec(std::move(spec_)),
      step(step_),
      index(step_),
      services(session, spec, spec.options),
      report{.id = spec.id, .component = spec.info.name, .is_destination = role() == Role::Destination},
      is_serial(spec.concurrency == 1U),
      further_instances(session.threads) {
  if (spec.chunk_rows) services.chunk_rows = static_cast<std::uint32_t>(*spec.chunk_rows);
  input_rows = services.chunk_rows;
  services.files.inputs.remember(reading.files);
}

bool Node::has_side_inputs() const { return !spec.links.empty() && !spec.links.front().side.empty(); }

bool Node::is_parallel() const {
  if (is_serial) return false;
  if (role() == Role::Destination) return true;
  if (is(WEIR_EFFECTS) || is(WEIR_LIMITS) || has_side_inputs()) return false;
  return role() == Role::Source || is(WEIR_STATELESS) || partial;
}

bool Node::holds_rows() const {
  if (role() != Role::Transform || is(WEIR_STATELESS)) return false;
  return instance->extension<weir_transform_gather>() ? partial.has_value()
                                                      : instance->transform().finish != nullptr;
}

std::size_t Node::most_threads() const {
  if (!is_parallel()) return 1;
  return std::min<std::size_t>(services.session.threads, spec.concurrency.value_or(SIZE_MAX));
}

std::vector<Edge*> Node::readers() const {
  std::vector<Edge*> edges;
  for (const auto& output : outputs) edges.insert(edges.end(), output.edges.begin(), output.edges.end());
  return edges;
}

}  // namespace weir::core
