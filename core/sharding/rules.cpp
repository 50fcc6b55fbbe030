#include "sharding/rules.hpp"

#include <fmt/core.h>

#include "job/templates.hpp"
#include "planning/blame.hpp"

namespace weir::core {
namespace {

const weir_destination_shards* destination_table(const Node& node) {
  return node.instance->extension<weir_destination_shards>();
}

bool can_cut_input(const Node& source) {
  // Each table is a part, unless the source follows a log.
  if (lists_tables(source.spec))
    return !source.is(WEIR_EFFECTS) && !source.instance->extension<weir_source_holdings>();
  const auto* table = source.instance->extension<weir_source_shards>();
  if (!table) return false;
  if (table->plan || table->resume) return table->plan && table->resume;
  return source.is(WEIR_FILES);  // Then each file is a part.
}

void check_source(const Node& node, const std::string& name) {
  if (!can_cut_input(node)) {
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
  if (!node.is(WEIR_STATELESS) || node.is(WEIR_LIMITS) || node.has_side_inputs()) {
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
  const OutputPath& path = node.services.files.output->path();
  if (!path.is_stream() || !path.identity()) return;
  throw mistake((path.written() == "-" ? "standard output" : quote(path.written())) +
                " is written as rows arrive, so a repeated commit could write them twice")
      .in_option("path")
      .with_hint(hint);
}

void check_step(const Node& node) {
  const std::string name = fmt::format("the {} {}", name_of(node.role()), quote(node.spec.info.name));
  if (node.role() == Role::Source) check_source(node, name);
  if (node.role() == Role::Transform) check_transform(node, name);
  if (node.role() == Role::Destination) check_destination(node, name);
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
  for (const auto& node : plan.nodes()) blaming(node.spec, problems, [&] { check_step(node); });
}

bool is_encoded_in_shards(const Node& destination) {
  const auto* table = destination_table(destination);
  if (!table || table->encodes_unopened == 0 || !destination.terms.encoded) return false;
  // How rows are encoded for an append depends on the file that is there by then.
  const Setting* mode = destination.spec.options.find("mode");
  const bool appends_to_file = destination.is(WEIR_FILES) && mode && mode->text == "append";
  return !appends_to_file;
}

void validate_planned(Run& run, const Manifest& manifest) {
  manifest.check_plugins(run.catalog);
  run.read_job();
  run.create_steps();
  manifest.check_plugins(run.spec);
  // A plugin may have been built again, to do less, under the same version.
  Problems problems;
  check_steps(run.job, run.plan(), problems);
  problems.throw_if_any();
}

}  // namespace weir::core
