#include "committing/guards.hpp"

#include <fmt/core.h>

#include <set>

#include "messages/wording.hpp"

namespace weir::core {

std::uint64_t rows_read(Plan& plan) {
  std::uint64_t count = 0;
  std::set<const Node*> seen;
  std::vector<Node*> ahead = plan.destinations();
  // With no destination, a job's transforms are there for their effects.
  if (ahead.empty()) ahead = plan.sources_in_order();
  while (!ahead.empty()) {
    const Node* node = ahead.back();
    ahead.pop_back();
    const bool is_new = seen.insert(node).second;
    if (!is_new) continue;
    if (node->role() == Role::Source) count += node->report.rows_out + node->report.rows_rejected;
    for (const Edge& edge : node->inputs) {
      if (!edge.side) ahead.push_back(edge.from);
    }
  }
  return count;
}

void check_min_rows(std::uint64_t least, std::uint64_t read) {
  if (read >= least) return;
  throw failure(fmt::format("the run read {}, and --min-rows asks for {}", count_of(read, "row"), least));
}

}  // namespace weir::core
