// Handing on a chunk some of whose rows are bad.
#pragma once

#include <weir/transform.hpp>

namespace weir {

struct Refusal {
  std::uint32_t row;
  Error why;
};

/// Puts `bad` in row order, and keeps the first that was found for each row.
inline void keep_first_of_each_row(std::vector<Refusal>& bad) {
  std::stable_sort(bad.begin(), bad.end(), [](const auto& a, const auto& b) { return a.row < b.row; });
  bad.erase(std::unique(bad.begin(), bad.end(), [](const auto& a, const auto& b) { return a.row == b.row; }),
            bad.end());
}

/// Rejects `bad`, which are in row order, and emits the given rows of `chunk`, which is aligned with the
/// input. Rows and rejects leave in the input's order, so that a `limit` below never sees a later row fail.
inline void emit_around(TransformOutput& out, const Chunk& chunk, Rows rows, std::span<const Refusal> bad) {
  for (const auto& [row, why] : bad) {
    const Rows before(rows.begin(), std::lower_bound(rows.begin(), rows.end(), row));
    if (!before.empty()) out.emit(take(chunk, before), before);
    out.reject(row, why);
    rows = rows.subspan(before.size());
    if (!rows.empty() && rows.front() == row) rows = rows.subspan(1);
  }
  if (!rows.empty()) out.emit(take(chunk, rows), rows);
}

/// The same for all the rows of `chunk`, with `bad` in any order.
inline void emit_all_but(TransformOutput& out, const Chunk& chunk, std::vector<Refusal> bad) {
  if (bad.empty()) return out.emit_aligned(chunk);
  keep_first_of_each_row(bad);
  std::vector<std::uint32_t> rows(chunk.rows);
  std::iota(rows.begin(), rows.end(), 0U);
  emit_around(out, chunk, rows, bad);
}

}  // namespace weir
