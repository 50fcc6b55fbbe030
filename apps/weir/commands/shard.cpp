#include <charconv>

#include "commands/commands.hpp"
#include "planned.hpp"

namespace weir::app {
namespace {

int shard(const Arguments& arguments) {
  const std::string& word = arguments.operands()[1];
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
  if (error != std::errc() || end != word.data() + word.size())
    throw mistake("I is the number of a shard, counted from 0, not " + quote(word));
  return work_on_plan(arguments, [&](const auto& catalog, const auto& folder, const Context& context) {
    return core::stage_shard(catalog, folder, index, context);
  });
}

}  // namespace

Command shard_command() {
  return {"shard",
          {"DIR", "I"},
          "Stages the rows of one shard of a plan.\n"
          "I counts from 0. No destination is touched, and a shard may be repeated, or run twice at once.",
          planned_flags(),
          {"weir shard /shared/plan 0"},
          shard};
}

}  // namespace weir::app
