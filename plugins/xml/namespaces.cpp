#include "xml/namespaces.hpp"

namespace weir::xml {

void Namespaces::open(Attributes attributes) {
  ++depth_;
  for (const auto& [name, value] : attributes) {
    const auto prefix = declared_prefix(name);
    if (!prefix) continue;
    const auto binding = bindings_.try_emplace(std::string(*prefix)).first;
    binding->second.push_back(space_of(value));
    declared_.push_back({depth_, binding});
  }
}

void Namespaces::close() {
  while (!declared_.empty() && declared_.back().depth == depth_) {
    const auto binding = declared_.back().binding;
    binding->second.pop_back();
    if (binding->second.empty()) bindings_.erase(binding);
    declared_.pop_back();
  }
  --depth_;
}

Space Namespaces::of_prefix(std::string_view prefix) const {
  const auto binding = bindings_.find(prefix);
  return binding == bindings_.end() ? no_space : binding->second.back();
}

Space Namespaces::of_attribute(std::string_view name) const {
  if (declared_.empty()) return no_space;
  const std::string_view prefix = prefix_of(name);
  return prefix.empty() ? no_space : of_prefix(prefix);
}

}  // namespace weir::xml
