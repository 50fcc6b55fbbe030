#include "running/carrier.hpp"

#include <weir/arrow.hpp>

#include "native/at_scope_end.hpp"
#include "planning/blame.hpp"
#include "running/batch_writer.hpp"
#include "running/callbacks.hpp"
#include "running/chunk_bytes.hpp"
#include "running/spelt_rows.hpp"
#include "text/value_text.hpp"

namespace weir::core {
namespace {

constexpr std::size_t max_carried_depth = 32;

/// Refuses those whose values can't name a file.
void check_partitions(const Node& destination, const Chunk& rows, std::vector<RefusedRow>& refused) {
  std::map<std::size_t, Error> bad;
  destination.partitioning->paths(destination.services.files.output->path().written(), rows, bad);
  for (auto& [row, why] : refused) bad.emplace(row, std::move(why));
  refused.clear();
  for (auto& [row, why] : bad) refused.push_back({row, std::move(why)});
}

const weir_transform_gather& gathering_of(const Instance& transform) {
  return *transform.extension<weir_transform_gather>();
}

OwnedSplit next_piece(const Node& transform) {
  const Instance& instance = *transform.instance;
  void* piece = nullptr;
  instance.call(gathering_of(instance).next_piece, &piece);
  return {piece, [&instance](void* read) { instance.tell(gathering_of(instance).free_piece, read); }};
}

void show_places(const Instance& transform, const Traced& rows) {
  const std::string_view file = rows.file ? rows.file->name : std::string_view();
  const auto positions = rows.file ? rows.positions.values<Int>() : std::span<const std::int64_t>();
  transform.call(transform.extension<weir_transform_places>()->see, detail::to_c(file), positions.data(),
                 positions.size());
}

}  // namespace

bool Carrier::attempt(Node& node, const std::function<void()>& body) {
  shared_.session.check_stop();
  if (std::ranges::find(failed_, &node) != failed_.end()) return false;
  std::optional<Error> error;
  try {
    const StepClock::Lap timed(clock_, &node);
    body();
    return true;
  } catch (const Stopped&) {
    shared_.session.check_stop();
    if (!wants_input(node)) return false;
    error = bug("it said that it was cancelled, but it wasn't");
  } catch (const std::exception&) {
    error = current_error();
  }
  failed_.push_back(&node);
  sink().take(Failure{&node, std::move(*error)});
  return false;
}

OwnedSplit Carrier::next_split(Node& source) {
  OwnedSplit split;
  attempt(source, [&] { split = source.partial ? next_piece(source) : shared_.feed.next_split(source); });
  return split;
}

void Carrier::read(Node& source, void* split) {
  attempt(source, [&] {
    if (source.partial) {
      read_piece(source, split);
    } else {
      shared_.feed.read(source, split, *this);
    }
  });
}

void Carrier::read_piece(Node& transform, void* piece) {
  const Instance& instance = *transform.instance;
  TransformCallbacks output(*this, transform, nullptr, transform.input);
  const weir_status status =
      output.during([&] { return instance.call(gathering_of(instance).read_piece, piece, output.get()); });
  check_early_end(status, transform);
  const StepClock::Lap untimed(clock_, nullptr);
  sink().take(ChunkEnd{});
}

void Carrier::merge(const Partial& partial) {
  const Instance& instance = *partial.node->instance;
  attempt(*partial.node,
          [&] { instance.call(gathering_of(instance).merge, export_chunk(partial.result).get()); });
}

void Carrier::send(Node& node, std::size_t output, const Traced& rows) {
  Tally tally{.node = &node, .rows_out = rows.rows()};
  if (node.role() == Role::Source) tally.origins = {{rows.rows(), {}}, rows.file, rows.positions, rows.named};
  sink().take(std::move(tally));
  for (Edge* edge : node.outputs[output].edges) {
    if (!wants_input(*edge->to)) continue;
    Traced arriving{{}, rows.file, rows.positions};
    const bool conforms = attempt(*edge->to, [&] { arriving.chunk = edge->conform(rows.chunk); });
    if (conforms) cross(*edge, std::move(arriving));
  }
}

void Carrier::cross(Edge& edge, Traced rows) {
  if (worker_ && crossed_[edge.index]) {
    enter(edge, rows);
  } else {
    sink().take(Delivery{&edge, std::move(rows)});
  }
}

Sink& Carrier::sink() {
  carry_parked();
  return sink_;
}

void Carrier::enter(Edge& edge, const Traced& rows) {
  carry_parked();
  if (depth_ == max_carried_depth) {
    park(edge, rows);
    return;
  }
  enter_now(edge, rows);
  if (depth_ == 0) carry_parked();
}

/// Takes a copy, since a column that has passed through a step keeps all that step's columns alive.
void Carrier::park(Edge& edge, const Traced& rows) {
  Buffer copy;
  write_chunk(copy, rows.chunk);
  std::string_view bytes = copy.view();
  parked_ = {&edge, {read_chunk(bytes, edge.schema()), rows.file, rows.positions}};
}

void Carrier::carry_parked() {
  if (!parked_) return;
  const std::size_t outer_depth = std::exchange(depth_, 0);
  const AtScopeEnd restore([&] { depth_ = outer_depth; });
  while (parked_) {
    const Delivery next = *std::exchange(parked_, std::nullopt);
    enter_now(*next.edge, next.rows);
  }
}

void Carrier::enter_now(Edge& edge, const Traced& rows) {
  ++depth_;
  const AtScopeEnd leave([&] { --depth_; });
  Node& node = *edge.to;
  if (node.excuse) {
    if (!edge.side) attempt(node, [&] { throw Error(node.excuse->complaint); });
    return;
  }
  rows.in_slices(0, rows.rows(), node.input_rows, [&](const Traced& slice) {
    carry_parked();
    if (!wants_input(node)) return;
    if (!edge.side) sink().take(Tally{.node = &node, .rows_in = slice.rows()});
    if (node.role() == Role::Transform) {
      attempt(node, [&] { transform(edge, slice); });
    } else {
      attempt(node, [&] { encode(node, slice); });
    }
  });
}

/// The workers have the first instances. The ordering thread needs one beyond theirs where it crosses an edge
/// beside them, which it does to cut a chunk at a commit.
std::size_t Carrier::instance_number(const Edge& edge) const {
  // The first instance of a transform that gathers is the ordering thread's, which merges into it.
  if (edge.to->partial) return worker_ ? *worker_ + 1 : 0;
  if (worker_) return *worker_;
  return shared_.workers_cross[edge.index] ? shared_.session.threads : 0;
}

void Carrier::transform(Edge& edge, const Traced& rows) {
  Node& node = *edge.to;
  const Instance& instance = transform_instance(node, instance_number(edge));
  if (node.wants_places && !edge.side) show_places(instance, rows);
  TransformCallbacks output(*this, node, &rows, edge.schema());
  auto chunk = export_chunk(rows.chunk);
  const weir_status status = output.during([&] {
    if (edge.side) return instance.call(instance.transform().side, *edge.side, chunk.get(), output.get());
    return instance.call(node.partial ? gathering_of(instance).reduce : instance.transform().process,
                         chunk.get(), output.get());
  });
  if (status == WEIR_ENOUGH && node.is(WEIR_LIMITS)) {
    shared_.demand.stop_input(node);
  } else {
    check_early_end(status, node);
  }
}

void Carrier::finish(Node& transform) {
  if (transform.is(WEIR_STATELESS) || !transform.is_wanted()) return;
  attempt(transform, [&] {
    const Instance& instance = *transform.instance;
    TransformCallbacks output(*this, transform, nullptr, transform.input);
    const weir_status status =
        output.during([&] { return instance.call(instance.transform().finish, output.get()); });
    check_early_end(status, transform);
  });
}

void Carrier::encode(Node& destination, const Traced& rows) {
  const std::size_t count = rows.rows();
  Buffer cost_bytes;
  cost_bytes.resize(count * sizeof(std::uint64_t), 0);
  Refusals refused(count);
  const std::span cost_values(cost_bytes.as<std::uint64_t>(), count);
  const auto& partitioning = destination.partitioning;
  const Chunk for_file = partitioning ? partitioning->file_columns(rows.chunk) : rows.chunk;
  Chunk encoded =
      encode_rows(*destination.instance, destination.terms.encoded, for_file, cost_values, refused);
  if (destination.terms.encoding)
    weigh_spelt_rows(destination, for_file, encoded[0], cost_values, refused.rows());
  if (partitioning) {
    check_partitions(destination, rows.chunk, refused.rows());
    encoded = rows.chunk;  // Each partition encodes its own.
  }

  const StepClock::Lap untimed(clock_, nullptr);
  const Column costs(Kind::Int, count, {}, std::move(cost_bytes));
  // The rows' own columns are of no more use, but to write one to the rejects.
  const Traced kept = shared_.session.keeps_rejects() ? rows : Traced{{count, {}}, rows.file, rows.positions};
  const auto pass = [&](std::size_t begin, std::size_t end) {
    if (begin == end) return;
    const std::size_t size = end - begin;
    sink().take(
        Encoded{&destination, kept.slice(begin, size), encoded.slice(begin, size), costs.slice(begin, size)});
  };
  std::size_t next = 0;
  for (auto& [row, why] : refused.rows()) {
    pass(next, row);
    sink().take(bad_row(destination, std::move(why), destination.input, rows, row));
    next = row + 1;
  }
  pass(next, count);
}

BadRow Carrier::bad_row(Node& node, Error why, const Schema& schema, const Traced& rows,
                        std::size_t row) const {
  Buffer json;
  if (shared_.session.keeps_rejects()) write_json_row(json, schema, rows.chunk, row);
  return {&node, std::move(why), rows.origin(row), std::string(json.view()), true};
}

}  // namespace weir::core
