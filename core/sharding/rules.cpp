#include "sharding/rules.hpp"

#include <fmt/core.h>

namespace weir::core {
namespace {

const weir_destination_shards* destination_table(const Node& node) {
  return node.instance->extension<weir_destination_shards>(WEIR_DESTINATION_SHARDS);
}

void check_source(const Node& node, const std::string& name) {
  const auto* table = node.instance->extension<weir_source_shards>(WEIR_SOURCE_SHARDS);
  const bool is_whole =
      table && (table->plan ? table->resume != nullptr : !table->resume && node.is(WEIR_FILES));
  if (!is_whole) {
    throw mistake(name + " can't cut its input into shards")
        .with_hint("copy its rows to files in a job of its own, or use `weir run`");
  }
  if (!node.is(WEIR_FILES)) return;
  const auto& paths = node.spec.options.find("path")->items;
  if (std::ranges::find(paths, "-", &Setting::text) != paths.end()) throw pipe_refused("standard input");
}

void check_transform(const Node& node, const std::string& name) {
  if (node.is(WEIR_EFFECTS)) {
    throw mistake(name + " has outside effects, which a repeated shard would have twice")
        .with_hint("use `weir run`");
  }
  const bool has_sides =
      std::ranges::any_of(node.spec.links, [](const Link& link) { return !link.side.empty(); });
  if (!node.is(WEIR_STATELESS) || node.is(WEIR_LIMITS) || has_sides) {
    throw mistake(name + " is stateful: it must see every row, and a shard has only some")
        .with_hint("move this step to a later job that reads this one's output, or use `weir run`");
  }
}

void check_destination(const Node& node, const std::string& name) {
  constexpr std::string_view hint = "write to a file, and pass that on in a later job; or use `weir run`";
  if (!node.is(WEIR_FILES)) {
    if (const auto* table = destination_table(node); table && table->record) return;
    throw mistake(name + " keeps no record of a plan, so a repeated commit could write its rows twice")
        .with_hint(hint);
  }
  const OutputPath& path = node.around.files.output->path();
  if (!path.is_stream() || !path.identity()) return;
  throw mistake((path.written() == "-" ? "standard output" : quote(path.written())) +
                " is written as rows arrive, so a repeated commit could write them twice")
      .in_option("path")
      .with_hint(hint);
}

}  // namespace

Error pipe_refused(const std::string& name) {
  return mistake(name + " is a pipe, which can be read only once, and so not in shards")
      .in_option("path")
      .with_hint("save it to a file first, or use `weir run`");
}

void check_steps(const Job& job, Plan& plan, Problems& problems) {
  if (const Setting* commit = job.contents().root.find("commit")) {
    problems.add(mistake(R"("commit" is for endless input, and a plan is committed once)")
                     .with_hint("remove it, or use `weir run`"),
                 commit->key_place);
  }
  for (const auto& node : plan.nodes()) {
    const auto check = node.role() == Role::Source      ? check_source
                       : node.role() == Role::Transform ? check_transform
                                                        : check_destination;
    const std::string name = fmt::format("the {} {}", name_of(node.role()), quote(node.spec.info.name));
    problems.attempt({}, {}, [&] { blaming(node.spec, [&] { check(node, name); }); });
  }
}

bool is_encoded_in_shards(const Node& destination) {
  const auto* table = destination_table(destination);
  const Setting* mode = destination.is(WEIR_FILES) ? destination.spec.options.find("mode") : nullptr;
  return table && table->encodes_unopened != 0 && destination.terms.encoded &&
         !(mode && mode->text == "append");
}

}  // namespace weir::core
