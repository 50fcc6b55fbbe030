#include "sharding/inputs.hpp"

#include <fmt/core.h>

#include <weir/detail/fact_words.hpp>
#include "planning/binding.hpp"
#include "planning/closed_sources.hpp"
#include "planning/listing.hpp"
#include "planning/source_files.hpp"
#include "sharding/rules.hpp"
#include "sharding/schema_bytes.hpp"

namespace weir::core {
namespace {

constexpr std::size_t most_named_files = 20;

std::optional<std::string> change_in(FileSystem& file_system, const MatchedFile& planned) {
  const auto now = file_system.facts(planned.path);
  if (!now || !now->is_regular) return "it is no longer there";
  if (now->size != planned.size)
    return fmt::format("it had {} bytes, and has {}", planned.size.value_or(0), now->size);
  if (now->modified != planned.modified) return "it has another time of last change";
  return std::nullopt;
}

/// The plan has given its notes already.
void open_table(Node& source, const PlannedSource& planned) {
  source.reading.files = planned.files;
  source.services.files.expect(planned.files);
  source.instance->voice = Instance::Voice::Muted;
  const Schema schema = open_files(source);
  source.instance->voice = Instance::Voice::Heard;
  if (schema != planned.schema)
    throw failure("its columns have changed since the plan was made").with_hint("make a new plan");
}

}  // namespace

PlannedInputs::PlannedInputs(const PlanFolder& folder, std::optional<std::size_t> shard)
    : columns_checksum_(folder.manifest().columns_checksum) {
  const std::size_t shards = folder.manifest().shards;
  FrameReader file(folder.inputs());
  Unpacker summary(file.summary());
  if (summary.number() != shards) file.fail();
  unpack_plain_sources(summary, sources_);

  std::optional<FrameReader::Frame> own;
  while (!file.is_at_end()) {
    const FrameReader::Frame frame = file.next();
    if (frame.tag == shard) own = frame;
    if (frame.tag < shards) continue;
    const Buffer bytes = file.read(frame);
    Unpacker in(bytes.view());
    if (frame.tag == shards) {
      unpack_plain_losses(in, sources_);
    } else {
      unpack_tables(in, sources_);
    }
  }
  if (!shard) return;
  if (!own) file.fail();
  take_share(file.read(*own).view());
}

void PlannedInputs::take_share(std::string_view bytes) {
  for (Unpacker share(bytes); !share.rest().empty();) {
    const auto step = share.number<std::size_t>();
    const std::string part(share.text());
    const bool is_table = !sources_.contains({step, ""});
    sources_.at({step, is_table ? part : ""}).parts.push_back(part);
  }
}

void PlannedInputs::check_unchanged(const Run& run) const {
  const JobSpec& job = run.spec;
  Problems problems;
  for (const auto& [key, source] : sources_) {
    const std::size_t step = key.first;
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

/// Every process has all the plan's tables, whatever the source holds by now.
std::vector<StepSpec> PlannedInputs::tables_of(Node& source) const {
  std::map<std::size_t, StepSpec> by_place;
  std::set<std::string> read_here;
  for (const auto& [key, planned] : sources_) {
    const auto& [step, name] = key;
    if (step != source.step) continue;
    const weir_table table{name.c_str(), planned.table_schema.c_str(), planned.table_option.c_str()};
    const auto files = source.is(WEIR_FILES) ? std::optional(planned.files) : std::nullopt;
    by_place.emplace(planned.place, source_of_table(source.spec, table, files));
    if (!planned.parts.empty()) read_here.insert(name);
  }
  source.instance->voice = Instance::Voice::Muted;
  choose_tables(source, read_here);

  std::vector<StepSpec> tables;
  for (auto& [place, table] : by_place) tables.push_back(std::move(table));
  if (!source.is(WEIR_TABLES)) choose_to_wait_closed(tables);
  return tables;
}

void PlannedInputs::bind(Run& run) {
  run.plan().lister = [this](Node& source) { return tables_of(source); };
  run.bind([this](Node& source) { open(source); });
  if (columns_checksum(run.plan()) == columns_checksum_) return;
  throw failure("the job's steps have other columns here than when the plan was made")
      .with_hint("the environment variables that it uses must be the same on every machine");
}

void PlannedInputs::open(Node& source) {
  const PlannedSource& planned = sources_.at(key_of(source));
  source.reading.is_planned = true;
  source.reading.is_in_this_shard = !planned.parts.empty();
  if (source.is(WEIR_FILES)) source.reading.tally.list(planned.files);
  find_partitions(source, planned.files);

  if (planned.parts.empty()) {
    source.instance->stand_down();
  } else if (source.spec.table.empty()) {
    open_parts(source, planned);
  } else {
    open_table(source, planned);
  }
  source.reading.facts = planned.facts;
  declare_columns(source, planned.schema);
}

void PlannedInputs::open_parts(Node& source, const PlannedSource& planned) {
  if (const auto resume = source.instance->extension<weir_source_shards>()->resume) {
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
