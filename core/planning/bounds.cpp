#include "planning/bounds.hpp"

#include <weir/abi/bounds.h>
#include <weir/arrow.hpp>

namespace weir::core {

void offer_bounds(const Node& source) {
  const auto* narrowing = source.instance->extension<weir_source_bounds>();
  const std::vector<Edge*> readers = source.readers();
  if (!narrowing || !source.has_work() || readers.size() != 1) return;
  const Node& filter = *readers.front()->to;
  if (filter.role() != Role::Transform || !filter.has_work() || filter.inputs.size() != 1) return;
  const auto* bounding = filter.instance->extension<weir_transform_bounds>();
  if (!bounding) return;

  Owned<ArrowArray> raw;
  filter.instance->call(bounding->bounds, raw.get());
  if (!raw.get()->release) return;
  Chunk bounds = import_chunk(*raw, filter.input);
  if (bounds.rows != 2) throw bug("bounds are two rows");
  // The host adds its columns after the source's own, and they are not null in a row that was passed over.
  const std::size_t own_columns = source.reading.own_schema.size();
  const auto is_bounded = [](const Column& column) { return !column.is_null(0) || !column.is_null(1); };
  bounds.columns.resize(own_columns);
  if (std::ranges::none_of(bounds.columns, is_bounded)) return;
  source.instance->call(narrowing->narrow, export_chunk(bounds).get());
}

}  // namespace weir::core
