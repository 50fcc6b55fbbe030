#include "sharding/inputs.hpp"

#include <fmt/core.h>

#include <numeric>

#include "planning/source_files.hpp"
#include "sharding/rules.hpp"
#include "sharding/schema_bytes.hpp"

namespace weir::core {
namespace {

constexpr std::size_t most_named_files = 20;

const weir_source_shards& table_of(const Node& source) {
  return *source.instance->extension<weir_source_shards>();
}

struct Collector : weir_plan_output {
  Collector(std::size_t count, PlannedSource& source_, std::vector<std::uint64_t>& sizes_)
      : weir_plan_output{sizeof(weir_plan_output), static_cast<std::uint32_t>(count)},
        source(source_),
        sizes(sizes_) {
    set_findings = [](const weir_plan_output* self, weir_text findings, weir_error* error) {
      return detail::guard(error, [&] { of(self).source.findings = detail::from_c(findings); });
    };
    add_part = [](const weir_plan_output* self, weir_text part, std::uint64_t bytes, weir_error* error) {
      return detail::guard(error, [&] { of(self).add(detail::from_c(part), bytes); });
    };
  }
  static const Collector& of(const weir_plan_output* self) { return *static_cast<const Collector*>(self); }

  void add(std::string_view part, std::uint64_t bytes) const {
    source.parts.emplace_back(part);
    sizes.push_back(std::max<std::uint64_t>(bytes, 1));
  }

  PlannedSource& source;
  std::vector<std::uint64_t>& sizes;
};

std::optional<std::string> change_in(FileSystem& file_system, const MatchedFile& planned) {
  const auto now = file_system.facts(planned.path);
  if (!now || !now->is_regular) return "it is no longer there";
  if (now->size != planned.size)
    return fmt::format("it had {} bytes, and has {}", planned.size.value_or(0), now->size);
  if (now->modified != planned.modified) return "it has another time of last change";
  return std::nullopt;
}

}  // namespace

void InputSurvey::open(Node& source) {
  find_files(source);
  for (const auto& file : source.reading.files) {
    if (!file.size) throw pipe_refused(quote(file.path));
  }
  PlannedSource& planned = sources_[source.step];
  planned.files = source.reading.files;
  const Collector collector(shards_, planned, sizes_[source.step]);
  const bool has_no_input = source.is(WEIR_FILES) && planned.files.empty();
  if (const auto plan = table_of(source).plan; plan && !has_no_input) {
    Owned<ArrowSchema> raw;
    source.instance->call(plan, source.reading.request(source.services.session), &collector, raw.get());
    planned.schema = import_schema(*raw);
  } else {
    planned.schema = open_files(source);
    for (std::size_t i = 0; i < planned.files.size(); ++i)
      collector.add(Packer().number(i).view(), planned.files[i].size.value_or(0));
  }
  declare_columns(source, planned.schema);
}

std::size_t InputSurvey::write(const PlanFolder& folder, const std::vector<Node*>& order) const {
  double total = 0;
  for (const auto& [step, sizes] : sizes_) total = std::accumulate(sizes.begin(), sizes.end(), total);
  std::vector<Packer> shares(shards_);
  double before = 0;
  for (const Node* source : order) {
    const auto& parts = sources_.at(source->step).parts;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      // A part goes to the shard in which its middle lies.
      const auto size = static_cast<double>(sizes_.at(source->step)[i]);
      const auto shard = static_cast<std::size_t>((before + size / 2) / total * static_cast<double>(shards_));
      shares[std::min(shard, shards_ - 1)].number(source->step).text(parts[i]);
      before += size;
    }
  }

  FrameWriter file(folder.inputs());
  for (std::size_t shard = 0; shard < shards_; ++shard) file.add(shard, shares[shard].view());
  // Where a column has lost something, one more frame says so. A reader that doesn't know it never looks
  // there.
  Packer losses;
  bool has_losses = false;
  for (const auto& [step, source] : sources_) {
    if (pack_losses(losses, source.schema)) has_losses = true;
  }
  if (has_losses) file.add(shards_, losses.view());
  Packer summary;
  summary.number(shards_);
  for (const auto& [step, source] : sources_) {
    summary.number(step).text(source.findings).number(source.files.size());
    for (const auto& input : source.files) {
      summary.text(input.path).number(input.size.value_or(0)).number(input.modified);
    }
    pack_schema(summary, source.schema);
  }
  file.publish(summary.view());
  return std::ranges::count_if(shares, [](const Packer& share) { return !share.view().empty(); });
}

PlannedInputs::PlannedInputs(const PlanFolder& folder, std::optional<std::size_t> shard)
    : columns_checksum_(folder.manifest().columns_checksum) {
  FrameReader file(folder.inputs());
  Unpacker summary(file.summary());
  if (summary.number() != folder.manifest().shards) file.fail();
  while (!summary.rest().empty()) {
    PlannedSource& source = sources_[summary.number<std::size_t>()];
    source.findings = summary.text();
    source.files.resize(summary.count());
    for (auto& input : source.files) {
      input.path = summary.text();
      input.size = summary.number();
      input.modified = summary.number<std::int64_t>();
    }
    source.schema = unpack_schema(summary);
  }
  std::optional<FrameReader::Frame> own;
  while (!file.is_at_end()) {
    const FrameReader::Frame frame = file.next();
    if (frame.tag == shard) own = frame;
    if (frame.tag != folder.manifest().shards) continue;
    const Buffer bytes = file.read(frame);
    Unpacker losses(bytes.view());
    for (auto& [step, source] : sources_) unpack_losses(losses, source.schema);
  }
  if (!shard) return;
  if (!own) file.fail();
  const Buffer bytes = file.read(*own);
  Unpacker share(bytes.view());
  while (!share.rest().empty()) {
    PlannedSource& source = sources_.at(share.number<std::size_t>());
    source.parts.emplace_back(share.text());
  }
}

void PlannedInputs::check_unchanged(const Run& run) const {
  const JobSpec& job = run.spec;
  Problems problems;
  for (const auto& [step, source] : sources_) {
    FileSystem& file_system = run.session.files(job.steps.at(step).storage);
    std::vector<std::string> paths;
    for (const auto& file : source.files) paths.push_back(file.path);
    file_system.look_again(paths);
    for (const auto& file : source.files) {
      if (problems.all.size() == most_named_files) break;
      const auto change = change_in(file_system, file);
      if (!change) continue;
      problems.add(failure("the file has changed since the plan was made: " + *change)
                       .in_file(file.path)
                       .with_hint("make a new plan"),
                   {}, job.steps.at(step).subject);
    }
  }
  problems.throw_if_any();
}

void PlannedInputs::bind(Run& run) {
  run.bind([this](Node& source) { open(source); });
  if (columns_checksum(run.plan()) == columns_checksum_) return;
  throw failure("the job's steps have other columns here than when the plan was made")
      .with_hint("the environment variables that it uses must be the same on every machine");
}

void PlannedInputs::open(Node& source) {
  const PlannedSource& planned = sources_.at(source.step);
  source.reading.is_planned = true;
  if (source.is(WEIR_FILES)) source.reading.tally.list(planned.files);
  find_partitions(source, planned.files);
  if (planned.parts.empty()) {
    source.instance->stand_down();
  } else if (const auto resume = table_of(source).resume) {
    source.reading.files = planned.files;
    source.services.files.expect(planned.files);
    Lent& lent = lent_.emplace_back(Lent{export_schema(planned.schema)});
    for (const auto& part : planned.parts) lent.parts.push_back(detail::to_c(part));
    lent.share = {sizeof(weir_share), lent.schema.get(), detail::to_c(planned.findings), lent.parts.data(),
                  lent.parts.size()};
    source.instance->call(resume, source.reading.request(source.services.session), &lent.share);
  } else {
    for (const auto& part : planned.parts) {
      const std::size_t file = Unpacker(part).index(planned.files.size());
      source.reading.files.push_back(planned.files[file]);
    }
    source.services.files.expect(source.reading.files);
    if (open_files(source) != planned.schema) {
      throw failure("this shard's files have other columns than all the files together")
          .in_file(source.reading.files.front().path)
          .with_hint("make a plan of one shard, or use `weir run`");
    }
  }
  declare_columns(source, planned.schema);
}

std::uint32_t columns_checksum(Plan& plan) {
  Packer all;
  for (const auto& node : plan.nodes()) {
    for (const auto& edge : node.inputs) all.number(edge.from->index).number(edge.output);
    for (const auto& output : node.outputs) {
      all.text(output.name);
      pack_schema(all, output.schema);
    }
    if (node.terms.encoded) pack_schema(all, *node.terms.encoded);
  }
  return checksum(all.view());
}

}  // namespace weir::core
