// Lets pyarrow hand a record batch to the SDK and take back what the SDK makes of it.
#include <weir/abi/plugin.h>

#include <cstdio>
#include <numeric>
#include <weir/arrow.hpp>
#include <weir/builder.hpp>
#include <weir/take.hpp>

namespace {

using namespace weir;

Column remade(const Column& column, std::string_view how) {
  if (how == "shared") return column;
  if (how == "nulls") return Column::nulls(column.type(), column.size());
  if (how == "odd nulls") return column.with_nulls([](std::size_t row) { return row % 2 == 1; });
  if (how == "reversed") {
    std::vector<std::uint32_t> rows(column.size());
    std::iota(rows.rbegin(), rows.rend(), 0);
    return take(column, rows);
  }
  if (how != "built") throw bug(quote(how) + " is no way to remake a column");
  Builder builder(column.type());
  for (std::size_t row = 0; row < column.size(); ++row) builder.append_from(column, row);
  return builder.finish();
}

}  // namespace

/// Replaces `schema` and `array` with the SDK's export of the same rows, remade as `how` says and then
/// sliced. The schema is rebuilt from the text of each type. Gives 0, or 1 after printing what went wrong.
WEIR_ENTRY int remake(ArrowSchema* schema, ArrowArray* array, const char* how, std::size_t begin,
                      std::size_t count) {
  try {
    Schema fields = import_schema(*Owned(*schema));
    Chunk chunk = import_chunk(*array, fields);
    for (auto& field : fields) field.type = Type::parse(field.type.to_string());
    for (auto& column : chunk.columns) column = remade(column, how);
    export_schema(fields).move_to(*schema);
    export_chunk(chunk.slice(begin, count)).move_to(*array);
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
