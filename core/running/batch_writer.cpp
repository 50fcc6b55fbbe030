#include "running/batch_writer.hpp"

#include <fmt/core.h>

#include <weir/arrow.hpp>

#include "job/size.hpp"
#include "platform/system.hpp"
#include "running/callbacks.hpp"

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

BatchWriter::BatchWriter(Lane& lane, Node& node, StepReport& report, std::uint64_t overhead,
                         std::optional<std::uint64_t> insert_max)
    : lane_(lane),
      node_(node),
      report_(report),
      batcher_(max_size_of(node, insert_max), node.spec.batch.max_rows.value_or(UINT64_MAX), overhead) {}

/// Makes a call in which rows of the batch may be refused, and passes those on.
template <class Call>
bool BatchWriter::hand_over(Call call) {
  const bool first_is_fatal = lane_.traffic().session.context.rejects.empty();
  Refusals refused(batcher_.rows(), first_is_fatal);
  bool has_refused = false;
  const bool done = lane_.attempt(node_, [&] {
    try {
      call(*node_.instance, refused.get());
    } catch (const Stopped&) {
      if (!first_is_fatal || refused.rows().empty()) throw;
    }
    for (auto& [row, why] : refused.rows()) {
      const auto after =
          std::ranges::upper_bound(held_, row, {}, [](const auto& piece) { return piece.first; });
      if (after == held_.begin()) throw bug("it rejected a row late, without having said that it would");
      const auto& [first, rows] = *std::prev(after);
      has_refused = true;
      --report_.rows_out;
      lane_.sink().take(lane_.bad_row(node_, std::move(why), node_.input, rows, row - first));
    }
  });
  // After a fatal refusal the destination is fit only to abort.
  if (first_is_fatal && has_refused) batcher_.start_next();
  return done && lane_.traffic().wants_input(node_);
}

void BatchWriter::write(const Encoded& rows) {
  const auto costs = rows.costs.values<Int>();
  for (std::size_t begin = 0; begin < costs.size() && lane_.traffic().wants_input(node_);) {
    const std::size_t first = batcher_.rows();
    const std::size_t count = batcher_.add(costs.subspan(begin));
    if (count == 0) {
      end_batch();
      continue;
    }
    if (!node_.terms.rejects_late) held_.clear();
    held_.emplace_back(first, rows.rows.slice(begin, count));
    report_.rows_out += count;
    auto piece = export_chunk(rows.encoded.slice(begin, count));
    if (!hand_over([&](const Instance& to, auto* refused) {
          to.call(to.destination().write, piece.get(), refused);
        }))
      return;
    begin += count;
  }
}

void BatchWriter::end_batch() {
  if (batcher_.rows() == 0) return;
  if (hand_over([](const Instance& to, auto* refused) { to.call(to.destination().end_batch, refused); })) {
    ++report_.batches;
    report_.largest_batch_bytes = std::max(report_.largest_batch_bytes, batcher_.size());
  }
  batcher_.start_next();
  held_.clear();
}

void BatchWriter::finish() {
  end_batch();
  if (!lane_.traffic().wants_input(node_)) return;
  lane_.attempt(node_, [&] { node_.instance->call(node_.instance->destination().finish); });
}

}  // namespace weir::core
