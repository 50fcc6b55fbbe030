#include "running/batch_writer.hpp"

#include <fmt/core.h>

#include <weir/arrow.hpp>

#include "platform/system.hpp"
#include "text/size_text.hpp"

namespace weir::core {
namespace {

constexpr std::uint64_t default_max_size = std::uint64_t{8} << 20;

std::uint64_t max_size_of(const Node& node, std::optional<std::uint64_t> insert_max) {
  if (node.spec.batch.max_size) return *node.spec.batch.max_size;
  if (insert_max && !node.is(WEIR_FILES)) return *insert_max;
  return node.terms.default_max_size > 0 ? node.terms.default_max_size : default_max_size;
}

}  // namespace

std::optional<std::uint64_t> insert_max_size(Session& session) {
  const std::string text = environment("INSERT_MAX_SIZE").value_or("");
  const auto size = parse_size(text);
  if (!size && !text.empty()) {
    session.log(Level::Warning,
                fmt::format("INSERT_MAX_SIZE is ignored, as {} is not a size: {}", quote(text), size_hint));
  }
  return size;
}

Batcher batcher_for(const Node& destination, std::uint64_t overhead,
                    std::optional<std::uint64_t> insert_max) {
  return {max_size_of(destination, insert_max), destination.spec.batch.max_rows.value_or(UINT64_MAX),
          overhead};
}

Chunk encode_rows(const Instance& instance, const std::optional<Schema>& encoded, const Chunk& rows,
                  std::span<std::uint64_t> costs, const Refusals& refused) {
  if (!encoded) {
    for (const auto& column : rows.columns) add_weights(column, costs);
    return rows;
  }
  auto input = export_chunk(rows);
  Owned<ArrowArray> raw;
  instance.call(instance.destination().encode, input.get(), raw.get(), costs.data(), refused.get());
  Chunk result = import_chunk(*raw, *encoded);
  if (result.rows != rows.rows) throw bug("it encoded another count of rows than it was given");
  return result;
}

BatchWriter::BatchWriter(Carrier& carrier, Node& node, std::uint64_t overhead,
                         std::optional<std::uint64_t> insert_max)
    : carrier_(carrier), node_(node), batcher_(batcher_for(node, overhead, insert_max)) {}

/// Makes a call in which rows of the batch may be refused, and passes those on. Gives whether to go on.
bool BatchWriter::hand_over(const Call& call) {
  const bool first_is_fatal = !carrier_.shared().session.keeps_rejects();
  Refusals refusals(batcher_.rows(), first_is_fatal);
  bool has_refused = false;
  const bool is_done = carrier_.attempt(node_, [&] {
    try {
      call(*node_.instance, refusals.get());
    } catch (const Stopped&) {
      const bool was_told_to_stop = first_is_fatal && !refusals.rows().empty();
      if (!was_told_to_stop) throw;
    }
    for (auto& refused : refusals.rows()) {
      has_refused = true;
      pass_on(std::move(refused));
    }
  });
  // After a fatal refusal the destination is fit only to abort.
  if (first_is_fatal && has_refused) batcher_.start_next();
  return is_done && carrier_.wants_input(node_);
}

void BatchWriter::pass_on(RefusedRow refused) {
  const auto later = std::ranges::upper_bound(held_, refused.row, {}, &Piece::first);
  if (later == held_.begin()) throw bug("it rejected a row late, without having said that it would");
  const Piece& piece = *std::prev(later);
  --node_.report.rows_out;
  const std::size_t row = refused.row - piece.first;
  carrier_.sink().take(carrier_.bad_row(node_, std::move(refused.why), node_.input, piece.rows, row));
}

void BatchWriter::write(const Encoded& rows) {
  const auto costs = rows.costs.values<Int>();
  std::size_t begin = 0;
  while (begin < costs.size() && carrier_.wants_input(node_)) {
    const std::size_t first = batcher_.rows();
    const std::size_t count = batcher_.add(costs.subspan(begin));
    if (count == 0) {
      end_batch();
      continue;
    }
    if (!node_.terms.rejects_late) held_.clear();
    held_.push_back({first, rows.rows.slice(begin, count)});
    node_.report.rows_out += count;
    auto piece = export_chunk(rows.encoded.slice(begin, count));
    const bool goes_on = hand_over([&](const Instance& to, const weir_destination_output* refusals) {
      to.call(to.destination().write, piece.get(), refusals);
    });
    if (!goes_on) return;
    begin += count;
  }
  if (node_.terms.takes_chunks_as_batches) end_batch();
}

void BatchWriter::end_batch() {
  if (batcher_.rows() == 0) return;
  const bool is_written = hand_over([](const Instance& to, const weir_destination_output* refusals) {
    to.call(to.destination().end_batch, refusals);
  });
  if (is_written) {
    StepReport& report = node_.report;
    ++report.batches;
    report.largest_batch_bytes = std::max(report.largest_batch_bytes, batcher_.size());
  }
  batcher_.start_next();
  held_.clear();
}

void BatchWriter::finish() {
  end_batch();
  if (!carrier_.wants_input(node_)) return;
  const Instance& instance = *node_.instance;
  carrier_.attempt(node_, [&] { instance.call(instance.destination().finish); });
}

}  // namespace weir::core
