#include "sharding/shard_writer.hpp"

#include "running/spelt_rows.hpp"

namespace weir::core {
namespace {

bool is_for_other_shards(const Node& destination) {
  if (destination.is(WEIR_SHARES_FILE)) return false;  // Those that share a file write it together.
  const auto is_table_elsewhere = [](const Node* source) {
    return !source->spec.table.empty() && !source->reading.is_in_this_shard;
  };
  return std::ranges::all_of(sources_above(destination), is_table_elsewhere);
}

}  // namespace

ShardWriter::ShardWriter(Session& session, Plan& plan, const Division& division)
    : division_(division), open_(session) {
  for (Node& node : plan.nodes()) nodes_.push_back(&node);
  for (const Node* destination : division.sets()) {
    if (is_for_other_shards(*destination)) reached_.insert(destination);
  }
}

ShardWriter::~ShardWriter() {
  for (const StepParcel& each : parcels_) {
    StepServices& services = nodes_[each.step]->services;
    const Shield shield(services.session);
    try {
      services.files.file_system.discard(each.parcel);
    } catch (const Error& error) {
      services.log(Level::Warning, error.message);
    } catch (const Stopped&) {
      return;
    }
  }
}

void ShardWriter::open_below(Node& node, Carrier& carrier) {
  if (!division_.is_in_shards(node)) return;
  const bool is_new = reached_.insert(&node).second;
  if (!is_new) return;
  for (const Edge* edge : node.readers()) open_below(*edge->to, carrier);
  if (node.role() != Role::Destination) return;

  std::uint64_t overhead = open_.open(node);
  if (node.terms.encoding) overhead = spelt_overhead(node, overhead);
  writers_.try_emplace(&node, carrier, node, overhead, std::nullopt);
}

void ShardWriter::write(const Encoded& rows) {
  if (rows.node->partitioning) {
    rows.node->report.rows_out += rows.encoded.rows;
    open_.add_to_partitions(*rows.node, rows.encoded);
  } else {
    writers_.at(rows.node).write(rows);
  }
}

void ShardWriter::finish(Node& node) {
  const auto writer = writers_.find(&node);
  if (writer == writers_.end()) return;
  writer->second.finish();
  if (!node.is(WEIR_SHARES_FILE)) open_.put_by(node);
}

const std::vector<StepParcel>& ShardWriter::hand_over() {
  const std::vector<Node*> destinations = open_.all();
  for (Node* node : destinations) open_.prepare(*node);
  for (Node* node : destinations) {
    open_.hand_over(*node, [&](const std::string& path, Parcel parcel) {
      parcels_.push_back({node->index, path, std::move(parcel)});
    });
    open_.close(*node);
  }
  return parcels_;
}

}  // namespace weir::core
