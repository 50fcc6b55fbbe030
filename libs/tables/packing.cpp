#include "tables/packing.hpp"

#include "chunks/losses.hpp"

namespace weir::tables {

Column pack_rows(const Chunk& input, const Layout& layout, const Encoder& encoder, const Widening& widening,
                 RowFaults& faults) {
  const Schema& stream = layout.stream();
  const Chunk given = layout.arrange(input);
  Chunk fitted{given.rows, {}};
  std::vector<bool> has_misfits;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    std::vector<Misfit> misfits;
    fitted.columns.push_back(encoder.fit(given[i], i, misfits));
    has_misfits.push_back(!misfits.empty());
    widening.review(given[i], i, misfits, faults);
    faults.add(std::move(misfits), i, stream[i].name);
  }
  // Fitting makes a null of a misfit, even of one that is no fault.
  for (const std::size_t i : layout.key())
    faults.add_null_keys(has_misfits[i] ? given[i] : fitted[i], i, stream[i].name);
  Column packed = encoder.pack(fitted, faults);
  if (const auto& changes = layout.change_columns(); changes && !faults.empty()) {
    for (std::size_t row = 0; row < input.rows; ++row) {
      if (op_at(input[changes->op], row) == Op::Truncate) faults.forgive(row);  // It has no key.
    }
  }
  return packed;
}

void check_spellings(const Layout& layout, const Table* table, const TableOptions& options) {
  for (const std::size_t column : layout.key()) check_fit_for_key(layout.stream()[column]);
  if (!table) return;
  const Mapping mapping = layout.map_to(*table, options);
  for (std::size_t i = 0; i < mapping.places.size(); ++i) {
    const Field& column = layout.stream()[i];
    if (column.type.lost() == Lost::Nothing || !table->holds_text(mapping.places[i])) continue;
    check_fit_for_text(column, Lost::Spelling, "go into a text column of the table " + quote(table->name));
  }
}

}  // namespace weir::tables
