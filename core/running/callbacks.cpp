#include "running/callbacks.hpp"

#include <weir/arrow.hpp>
#include <weir/builder.hpp>
#include <weir/take.hpp>

namespace weir::core {
namespace {

Column repeated_path(const char* file, std::size_t rows) {
  if (!file) return Column::nulls(Kind::Text, rows);
  const std::string_view path = file;
  if (utf8_prefix(path) != path.size()) {
    throw failure("the name " + quote(path) + " is not UTF-8").with_hint("rename the file");
  }
  Builder builder(Kind::Text);
  builder.reserve(rows, rows * path.size());
  for (std::size_t row = 0; row < rows; ++row) builder.append<Text>(path);
  return builder.finish();
}

}  // namespace

void check_early_end(weir_status status, const Node& node) {
  if (status == WEIR_ENOUGH && node.is_wanted())
    throw bug("it stopped early, although its rows are still wanted");
}

void Callbacks::pass_bad_row() {
  BadRow bad = std::move(bad_.front().event);
  bad_.pop_front();
  pass_bad(std::move(bad));
}

SourceCallbacks::SourceCallbacks(Carrier& carrier, Node& node, std::uint64_t split)
    : weir_source_output{sizeof(weir_source_output)}, Callbacks(carrier, node), split_(split) {
  emit = [](const weir_source_output* table, ArrowArray* chunk, const char* file, std::uint32_t unit,
            const std::uint64_t* positions) {
    auto& self = *const_cast<SourceCallbacks*>(static_cast<const SourceCallbacks*>(table));
    return self.answer([&] { self.emit_rows(*chunk, file, unit, positions); });
  };
  reject = [](const weir_source_output* table, std::size_t row, std::uint32_t unit,
              const weir_problem* problem, weir_text text) {
    auto& self = *const_cast<SourceCallbacks*>(static_cast<const SourceCallbacks*>(table));
    return self.answer(
        [&] { self.reject_record(row, unit, detail::from_c(*problem), detail::from_c(text)); });
  };
}

void SourceCallbacks::emit_rows(ArrowArray& array, const char* file, std::uint32_t unit,
                                const std::uint64_t* positions) {
  Traced rows{import_chunk(array, node_.reading.own_schema)};
  const std::size_t count = rows.rows();
  auto against_folders = node_.reading.partitions.fill(rows.chunk, file);
  if (node_.reading.adds_filename) rows.chunk.columns.push_back(repeated_path(file, count));
  if (file || positions) {
    rows.named =
        carrier_.shared().origin_files.intern(node_.index, file ? file : "", unit == WEIR_UNIT_RECORD);
  }
  if (positions) {
    Buffer copy;
    copy.append({reinterpret_cast<const char*>(positions), count * sizeof *positions});
    rows.positions = Column(Kind::Int, count, {}, std::move(copy));
    rows.file = rows.named;
  }
  std::size_t begin = 0;
  const auto pass_up_to = [&](std::size_t end) {
    rows.in_slices(begin, end, node_.services.chunk_rows, [&](const Traced& slice) { sift_and_pass(slice); });
    begin = std::max(begin, end);
  };
  const auto pass_all_before = [&](std::size_t end) {
    while (!bad_.empty() && std::min(bad_.front().row, count) <= end) {
      pass_up_to(std::min(bad_.front().row, count));
      pass_bad_row();
    }
    pass_up_to(end);
  };
  for (auto& [row, why] : against_folders) {
    pass_all_before(row);
    pass_bad(carrier_.bad_row(node_, std::move(why), node_.outputs[0].schema, rows, row));
    begin = row + 1;
  }
  pass_all_before(count);
  carrier_.sink().take(ChunkEnd{});
}

void SourceCallbacks::sift_and_pass(const Traced& rows) {
  RecordSieve::Kept kept{0, rows.rows()};
  if (RecordSieve* sieve = node_.reading.sieve) kept = sieve->sift(split_, rows.as_records());
  rows.in_slices(kept.begin, kept.end, rows.rows(), [&](const Traced& slice) { pass(slice); });
}

void SourceCallbacks::pass_bad(BadRow bad) {
  if (RecordSieve* sieve = node_.reading.sieve) {
    std::int64_t line = 0;
    const RecordSieve::Kept kept = sieve->sift(split_, bad.as_record(line));
    if (kept.begin == kept.end) return;
  }
  carrier_.sink().take(std::move(bad));
}

void SourceCallbacks::pass(const Traced& rows) {
  const bool announces = carrier_.shared().announces_rows;
  if (announces) carrier_.sink().take(SourceRows{&node_, rows});
  carrier_.send(node_, 0, rows);
  if (announces) carrier_.sink().take(ChunkEnd{});
}

void SourceCallbacks::reject_record(std::size_t row, std::uint32_t unit, Error why, std::string_view text) {
  const Origin origin{carrier_.shared().origin_files.intern(node_.index, why.file, unit == WEIR_UNIT_RECORD),
                      why.line};
  const std::string_view record = carrier_.shared().session.keeps_rejects() ? text : "";
  bad_.push_back({row, {&node_, std::move(why), origin, std::string(record), false}});
  // With no row to wait for, an input of nothing but bad records needs no memory.
  if (row == 0) pass_bad_row();
}

TransformCallbacks::TransformCallbacks(Carrier& carrier, Node& node, const Traced* input,
                                       const Schema& schema)
    : weir_transform_output{sizeof(weir_transform_output)},
      Callbacks(carrier, node),
      input_(input),
      schema_(schema) {
  emit = [](const weir_transform_output* table, std::size_t output, ArrowArray* chunk,
            const std::uint32_t* parents) {
    auto& self = *const_cast<TransformCallbacks*>(static_cast<const TransformCallbacks*>(table));
    return self.answer([&] { self.emit_rows(output, *chunk, parents); });
  };
  reject = [](const weir_transform_output* table, std::size_t row, const weir_problem* problem) {
    auto& self = *const_cast<TransformCallbacks*>(static_cast<const TransformCallbacks*>(table));
    return self.answer([&] { self.reject_row(row, detail::from_c(*problem)); });
  };
}

void TransformCallbacks::emit_rows(std::size_t output, ArrowArray& array, const std::uint32_t* parents) {
  if (node_.partial && input_) {
    carrier_.sink().take(Partial{&node_, import_chunk(array, *node_.partial)});
    return;
  }
  if (output >= node_.outputs.size()) throw bug("it emitted to an output that it never declared");
  Traced rows{import_chunk(array, node_.outputs[output].schema)};
  const Rows from(parents, parents && input_ ? rows.rows() : 0);
  const detail::Gather gather(from);
  const bool rises = gather.is_slice || std::ranges::is_sorted(from);
  const bool is_inside = from.empty() || from.back() < input_->rows();
  if (!rises || !is_inside) throw bug("the parents of its rows fall, or lie outside the input chunk");
  if (!from.empty() && input_->file) {
    rows.file = input_->file;
    rows.positions = gather(input_->positions);
  }
  const bool repeats_output = std::ranges::find(held_, output, &Held::output) != held_.end();
  if (repeats_output) pass_held_rows();
  held_.push_back({output, std::move(rows)});
  if (!bad_.empty()) held_.back().parents.assign(from.begin(), from.end());
  if (bad_.empty() || held_.size() == node_.outputs.size()) pass_held_rows();
}

void TransformCallbacks::pass_held_rows() {
  auto all = std::exchange(held_, {});
  const auto pass_up_to = [&](Held& held, std::size_t end) {
    held.rows.in_slices(held.passed, end, node_.services.chunk_rows,
                        [&](const Traced& slice) { carrier_.send(node_, held.output, slice); });
    held.passed = std::max(held.passed, end);
  };
  const auto follows_bad_row = [&](const Held& held) {
    return held.parents.empty() || held.parents.back() > bad_.front().row;
  };
  while (!bad_.empty() && std::ranges::any_of(all, follows_bad_row)) {
    for (auto& held : all) {
      const auto first_later = std::ranges::upper_bound(held.parents, bad_.front().row);
      pass_up_to(held, first_later - held.parents.begin());
    }
    pass_bad_row();
  }
  for (auto& held : all) pass_up_to(held, held.rows.rows());
}

void TransformCallbacks::reject_row(std::size_t row, Error why) {
  if (!input_ || row >= input_->rows()) throw bug("it rejected a row that it was not given");
  bad_.push_back({row, carrier_.bad_row(node_, std::move(why), schema_, *input_, row)});
}

Refusals::Refusals(std::size_t end, bool stops)
    : weir_destination_output{sizeof(weir_destination_output)}, end_(end), stops_(stops) {
  reject = [](const weir_destination_output* table, std::size_t row, const weir_problem* problem) {
    auto& self = *const_cast<Refusals*>(static_cast<const Refusals*>(table));
    self.add(row, *problem);
    return self.stops_ ? WEIR_CANCELLED : WEIR_OK;
  };
}

void Refusals::add(std::size_t row, const weir_problem& problem) noexcept {
  const bool rises = rows_.empty() || rows_.back().row < row;
  if (row >= end_ || !rises) {
    is_broken_ = true;
    return;
  }
  try {
    rows_.push_back({row, detail::from_c(problem)});
  } catch (const std::bad_alloc&) {
    is_broken_ = true;
  }
}

std::vector<RefusedRow>& Refusals::rows() {
  if (is_broken_) throw bug("it rejected a row twice, out of order, or that it was not given");
  return rows_;
}

}  // namespace weir::core
