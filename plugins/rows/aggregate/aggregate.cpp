#include "rows/aggregate/aggregate.hpp"

namespace weir::rows {

Description Aggregate::describe() {
  return Description("aggregate",
                     "Makes one row of each group of rows.\n"
                     "Groups come in the order of their first rows, and null is a group. With no `by` there "
                     "is always "
                     "one row.")
      .optional<TextList>("by", "The columns whose values make a group.")
      .optional<TextMap>(
          "columns",
          "An expression for each new column, over count(*), count(x), count(distinct x), sum, avg, "
          "min, max, first, last and list.")
      .code()
      .example(
          R"json({"by": ["country"], "columns": {"orders": "count(*)", "total": "sum(quantity * unit_price)"}})json")
      .spills();
}

Aggregate::Aggregate(const Options& options, Setup& setup)
    : query_(options, setup), grouping_(query_, setup.services()) {
  setup.set_schema(query_.output);
}

void Aggregate::needs(std::span<const Needs> /*outputs*/, Needs& input) {
  for (const auto& call : query_.calls) call.argument.raise(input, Use::Used);
}

std::optional<Schema> Aggregate::partial_schema() const {
  Schema schema = query_.arguments;
  schema.push_back({"key", Kind::Binary});
  return schema;
}

Verdicts Aggregate::partial_of(const Chunk& chunk) {
  const Mask all(chunk.rows, true);
  Chunk partial{chunk.rows, {}};
  std::vector<Refusal> bad;
  for (auto& call : query_.calls) {
    const std::size_t known = bad.size();
    partial.columns.push_back(call.argument.evaluate(chunk, all, bad));
    for (Refusal& refusal : std::span(bad).subspan(known)) refusal.why.column = call.column;
  }
  Builder keys(Kind::Binary);
  keys.reserve(chunk.rows);
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    for (std::size_t column = 0; column < query_.key_columns; ++column)
      append_key(keys.bytes(), partial[column], row);
    keys.end_bytes();
  }
  partial.columns.push_back(keys.finish());
  return Verdicts::passing(std::move(partial), std::move(bad));
}

void Aggregate::reduce(const Chunk& chunk, TransformOutput& out) {
  deliver_in_parts(0, chunk, out, [this](const Chunk& part) { return partial_of(part); });
}

void Aggregate::merge(const Chunk& partial) { grouping_.add(partial.columns.back(), partial); }

Chunk Aggregate::results_of(const Chunk& summaries) {
  Chunk results{summaries.rows,
                {summaries.columns.begin(),
                 summaries.columns.begin() + static_cast<std::ptrdiff_t>(query_.key_columns)}};
  for (Expression& expression : query_.results) {
    std::vector<Refusal> bad;
    const std::string& name = query_.output[results.columns.size()].name;
    results.columns.push_back(expression.evaluate(summaries, Mask(summaries.rows, true), bad));
    if (bad.empty()) continue;
    const Error& why = bad.front().why;
    throw failure(why.message)
        .in_column(name)
        .with_hint(why.hint + "\na group is no row to set aside; try() makes such a value null");
  }
  return results;
}

std::unique_ptr<OutputPiece> Aggregate::next_piece() {
  if (waiting_.rows == 0) waiting_ = grouping_.next();
  for (std::size_t count = waiting_.rows; count > 0; count /= 2) {
    try {
      Chunk results = results_of(waiting_.slice(0, count));
      waiting_ = waiting_.slice(count, waiting_.rows - count);
      return piece_of(std::move(results));
    } catch (const expressions::TooLarge&) {
      continue;
    }
  }
  return nullptr;
}

}  // namespace weir::rows
