#include "sharding/input_survey.hpp"

#include <numeric>
#include <weir/detail/fact_words.hpp>

#include "chunks/dealing.hpp"
#include "planning/binding.hpp"
#include "planning/source_files.hpp"
#include "sharding/rules.hpp"

namespace weir::core {
namespace {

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

void survey_table(Node& source, const Collector& collector) {
  PlannedSource& planned = collector.source;
  planned.schema = open_files(source);
  planned.table_schema = source.spec.schema;
  planned.table_option = source.spec.table_option;
  collector.add(source.spec.table, source.spec.table_bytes);
}

void survey_parts(Node& source, const Collector& collector) {
  PlannedSource& planned = collector.source;
  const bool has_no_input = source.is(WEIR_FILES) && planned.files.empty();
  const auto plan = source.instance->extension<weir_source_shards>()->plan;
  if (plan && !has_no_input) {
    Owned<ArrowSchema> raw;
    source.instance->call(plan, source.reading.request(source.services.session), &collector, raw.get());
    planned.schema = import_schema(*raw);
    source.reading.facts = import_facts(*raw);
    return;
  }
  planned.schema = open_files(source);
  for (std::size_t i = 0; i < planned.files.size(); ++i)
    collector.add(Packer().number(i).view(), planned.files[i].size.value_or(0));
}

}  // namespace

void InputSurvey::open(Node& source) {
  find_files(source);
  for (const auto& file : source.reading.files) {
    if (!file.size) throw pipe_refused(quote(file.path));
  }

  PlannedSource& planned = sources_[key_of(source)];
  planned.place = sources_.size();
  planned.files = source.reading.files;
  const Collector collector(shards_, planned, sizes_[key_of(source)]);
  if (source.spec.table.empty()) {
    survey_parts(source, collector);
  } else {
    survey_table(source, collector);
  }
  planned.facts = source.reading.facts;
  declare_columns(source, planned.schema);
}

std::vector<Packer> InputSurvey::deal(const std::vector<Node*>& order) const {
  double total = 0;
  for (const auto& [key, sizes] : sizes_) total = std::accumulate(sizes.begin(), sizes.end(), total);

  std::vector<Packer> shares(shards_);
  Dealer dealer(total, shards_);
  for (const Node* source : order) {
    const auto& parts = sources_.at(key_of(*source)).parts;
    const auto& sizes = sizes_.at(key_of(*source));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::size_t shard = dealer.shard_of_next(static_cast<double>(sizes[i]));
      shares[shard].number(source->step).text(parts[i]);
    }
  }
  return shares;
}

std::size_t InputSurvey::write(const PlanFolder& folder, const std::vector<Node*>& order) const {
  const std::vector<Packer> shares = deal(order);
  FrameWriter file(folder.inputs());
  for (std::size_t shard = 0; shard < shards_; ++shard) file.add(shard, shares[shard].view());

  Packer losses;
  const bool has_losses = pack_plain_losses(losses, sources_);
  if (has_losses) file.add(shards_, losses.view());
  Packer tables;
  pack_tables(tables, sources_);
  file.add(shards_ + 1, tables.view());

  Packer summary;
  pack_plain_sources(summary.number(shards_), sources_);
  file.publish(summary.view());
  return std::ranges::count_if(shares, [](const Packer& share) { return !share.view().empty(); });
}

}  // namespace weir::core
