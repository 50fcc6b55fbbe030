#include "sharding/event_bytes.hpp"

#include <numeric>

#include "running/chunk_bytes.hpp"

namespace weir::core {
namespace {

constexpr std::size_t frame_bytes = std::size_t{256} << 10;

void pack_file(Packer& out, const OriginFile* file) {
  out.number(file ? file->step + 1 : 0);
  if (file) out.text(file->name).number(file->counts_records);
}

const OriginFile* unpack_file(Unpacker& in, OriginFiles& files) {
  const auto step = in.number<std::size_t>();
  if (step == 0) return nullptr;
  const std::string_view name = in.text();
  return files.intern(step - 1, name, in.number<bool>());
}

void pack_origins(Packer& out, const Traced& rows) {
  pack_file(out, rows.file);
  if (!rows.file) return;
  std::uint64_t last = 0;
  for (const std::int64_t each : rows.positions.values<Int>()) {
    const auto position = static_cast<std::uint64_t>(each);
    out.number(position - last);
    last = position;
  }
}

enum class Stored : std::uint8_t { AsTheyAre, AsDifferences };

Column read_ints(Unpacker& in, std::size_t rows, Stored stored) {
  Buffer bytes;
  bytes.resize(rows * sizeof(std::uint64_t));
  const std::span values(bytes.as<std::uint64_t>(), rows);
  for (auto& value : values) value = in.number();
  if (stored == Stored::AsDifferences) std::partial_sum(values.begin(), values.end(), values.begin());
  return {Kind::Int, rows, {}, std::move(bytes)};
}

Traced with_origins(Chunk chunk, Unpacker& in, OriginFiles& files) {
  Traced rows{std::move(chunk), unpack_file(in, files)};
  if (rows.file) rows.positions = read_ints(in, rows.rows(), Stored::AsDifferences);
  return rows;
}

void pack_bad_row(Packer& out, const BadRow& bad, const Secrets& secrets) {
  out.byte('B').number(bad.node->index);
  out.text(secrets.mask(bad.why.message)).text(secrets.mask(bad.why.hint));
  out.text(bad.why.option).text(bad.why.column);
  pack_file(out, bad.origin.file);
  out.number(bad.origin.position).number(bad.is_json).text(bad.record);
}

void pack_event(Packer& out, const Event& event, const Secrets& secrets) {
  if (std::holds_alternative<ChunkEnd>(event)) {
    out.byte('E');
  } else if (const auto* tally = std::get_if<Tally>(&event)) {
    const OriginFile* file = tally->origins.named;
    out.byte(file ? 'F' : 'T').number(tally->node->index).number(tally->rows_in).number(tally->rows_out);
    if (file) pack_file(out, file);
  } else if (const auto* delivery = std::get_if<Delivery>(&event)) {
    out.byte('D').number(delivery->edge->index);
    write_chunk(out.buffer(), delivery->rows.chunk);
    pack_origins(out, delivery->rows);
  } else if (const auto* encoded = std::get_if<Encoded>(&event)) {
    out.byte('C').number(encoded->node->index);
    write_chunk(out.buffer(), encoded->encoded);
    for (const std::int64_t cost : encoded->costs.values<Int>()) out.number(cost);
    pack_origins(out, encoded->rows);
  } else {
    pack_bad_row(out, std::get<BadRow>(event), secrets);
  }
}

}  // namespace

void EventWriter::write(const Event& event) {
  pack_event(frame_, event, secrets_);
  if (frame_.view().size() >= frame_bytes) start(tag_);
}

void EventWriter::start(std::size_t tag) {
  if (!frame_.view().empty()) file_.add(tag_, frame_.view());
  frame_.buffer().clear();
  tag_ = tag;
}

bool EventWriter::publish(std::string_view summary, Draft::IfThere if_there) {
  start(0);
  return file_.publish(summary, if_there);
}

EventReader::EventReader(Plan& plan) : edges_(plan.edge_count()) {
  for (auto& node : plan.nodes()) {
    nodes_.push_back(&node);
    for (auto& edge : node.inputs) edges_[edge.index] = &edge;
    encoded_.push_back(node.terms.encoded.value_or(Schema()));
  }
}

Event EventReader::read(Unpacker& in, OriginFiles& files) const {
  switch (in.byte()) {
    case 'E':
      return ChunkEnd{};
    case 'T':
      return read_tally(in);
    case 'F': {
      Tally tally = read_tally(in);
      tally.origins.named = unpack_file(in, files);
      return tally;
    }
    case 'D': {
      Edge* edge = edges_[in.index(edges_.size())];
      return Delivery{edge, with_origins(read_chunk(in.rest(), edge->schema()), in, files)};
    }
    case 'C':
      return read_encoded(in, files);
    case 'B':
      return read_bad_row(in, files);
    default:
      throw failure("the staged rows are from another build of weir");
  }
}

Tally EventReader::read_tally(Unpacker& in) const {
  Tally tally{.node = &node(in), .rows_in = in.number<std::size_t>(), .rows_out = in.number<std::size_t>()};
  tally.origins.chunk.rows = tally.rows_out;
  return tally;
}

Encoded EventReader::read_encoded(Unpacker& in, OriginFiles& files) const {
  Node& destination = node(in);
  Chunk encoded = read_chunk(in.rest(), encoded_[destination.index]);
  Column costs = read_ints(in, encoded.rows, Stored::AsTheyAre);
  // Its destination has promised to reject none of these. If it does, they show as nulls.
  Chunk blank{encoded.rows, {}};
  for (const auto& field : destination.input) blank.columns.push_back(Column::nulls(field.type, blank.rows));
  return {&destination, with_origins(std::move(blank), in, files), std::move(encoded), std::move(costs)};
}

BadRow EventReader::read_bad_row(Unpacker& in, OriginFiles& files) const {
  BadRow bad{&node(in), bad_row(std::string(in.text()))};
  bad.why.hint = in.text();
  bad.why.option = in.text();
  bad.why.column = in.text();
  bad.origin.file = unpack_file(in, files);
  bad.origin.position = in.number();
  bad.is_json = in.number<bool>();
  bad.record = in.text();
  return bad;
}

}  // namespace weir::core
