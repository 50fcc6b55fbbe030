#include "rows/aggregate/groups.hpp"

namespace weir::rows {

Groups::Groups(const AggregateQuery& query) : query_(query) {
  Builder one(Kind::Bool);
  one.append<Bool>(true);
  one_value_ = one.finish();
  reset();
}

void Groups::reset() {
  count_ = 0;
  accumulators_.clear();
  for (const auto& call : query_.calls)
    accumulators_.push_back(accumulator_for(call.summary, call.argument.type()));
}

template <class Body>
void Groups::for_call(std::size_t call, Body body) {
  try {
    body(*accumulators_[call]);
  } catch (Error& error) {
    throw std::move(error).in_column(query_.calls[call].column);
  }
}

void Groups::add(Rows groups, const Chunk& arguments, std::size_t count) {
  count_ = std::max(count_, count);
  for (std::size_t call = 0; call < accumulators_.size(); ++call) {
    if (query_.calls[call].summary == Summary::CountDistinct) continue;
    for_call(call, [&](Accumulator& accumulator) { accumulator.add(groups, arguments[call], count); });
  }
}

void Groups::count_distinct(std::size_t call, std::uint32_t group) {
  count_ = std::max<std::size_t>(count_, group + 1);
  accumulators_[call]->add({&group, 1}, one_value_, count_);
}

std::size_t Groups::memory() const {
  std::size_t bytes = 0;
  for (const auto& accumulator : accumulators_) bytes += accumulator->memory();
  return bytes;
}

Chunk Groups::finish(std::size_t count) {
  Chunk summaries{count, {}};
  for (std::size_t call = 0; call < accumulators_.size(); ++call) {
    for_call(call, [&](Accumulator& accumulator) { summaries.columns.push_back(accumulator.finish(count)); });
    accumulators_[call].reset();
  }
  reset();
  return summaries;
}

}  // namespace weir::rows
