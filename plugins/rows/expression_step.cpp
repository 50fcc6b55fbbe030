#include "rows/expression_step.hpp"

#include <chrono>

namespace weir::rows {

expressions::Scope scope_of(const Schema& schema, Services services) {
  // Shared, so that every step and thread of a run has the same now().
  const auto now = services.share<std::int64_t>("weir.rows.now/1", "", [] {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    return std::make_unique<std::int64_t>(
        std::chrono::duration_cast<std::chrono::microseconds>(since_1970).count());
  });
  return {schema, services.params(), now};
}

void check_named_expressions(const Options& options, const char* option, Services services) {
  for (const auto& entry : options.get<TextMap>(option)) {
    if (entry.first.empty()) throw mistake("a name is empty").in_option(option);
    for_entry(option, entry.first, [&] { expressions::check_syntax(entry.second, services.params()); });
  }
}

Flow ExpressionStep::process(const Chunk& chunk, TransformOutput& out) {
  deliver_in_parts(0, chunk, out, [this](const Chunk& part) { return judge(part); });
  return Flow::GoOn;
}

void deliver_in_parts(std::uint32_t first, const Chunk& part, TransformOutput& out,
                      const std::function<Verdicts(const Chunk&)>& judge) {
  try {
    deliver(out, judge(part), first);
  } catch (const expressions::TooLarge&) {
    const auto half = static_cast<std::uint32_t>(part.rows / 2);
    deliver_in_parts(first, part.slice(0, half), out, judge);
    deliver_in_parts(first + half, part.slice(half, part.rows - half), out, judge);
  }
}

}  // namespace weir::rows
