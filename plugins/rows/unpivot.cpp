#include "rows/unpivot.hpp"

#include "chunks/field_finder.hpp"
#include "chunks/losses.hpp"
#include "convert/convert.hpp"
#include "text/value_text.hpp"

namespace weir::rows {

Description Unpivot::describe() {
  return Description("unpivot",
                     "Makes a row of a name and a value from each column that is not kept.\n"
                     "The values have the one type that holds them all, or else are text. Nulls are kept.")
      .optional<TextList>("keep", "The columns to repeat in each row.")
      .option<std::string>("name", "What to call the column of names.", "name")
      .option<std::string>("value", "What to call the column of values.", "value")
      .example(R"({"keep": ["sku"], "name": "month"})")
      .stateless();
}

Unpivot::Unpivot(const Options& options, Setup& setup)
    : input_(setup.input_schema()), chunk_rows_(setup.services().chunk_rows()) {
  kept_ = for_option("keep", [&] {
    return FieldFinder(input_).indices(options.find<TextList>("keep").value_or(TextList()));
  });
  for (std::size_t column = 0; column < input_.size(); ++column) {
    if (std::ranges::find(kept_, column) == kept_.end()) turned_.push_back(column);
  }
  if (turned_.empty()) throw mistake("every column is kept, so no row would be left").in_option("keep");
  value_type_ = value_type();

  Schema schema;
  for (const std::size_t column : kept_) schema.push_back(input_[column]);
  for (const auto& [option, type] : {std::pair("name", Type(Kind::Text)), std::pair("value", value_type_)}) {
    const auto name = options.get<std::string>(option);
    if (std::ranges::find(schema, name, &Field::name) != schema.end())
      throw mistake("there would be two columns " + quote(name))
          .in_option(option)
          .with_hint("set \"" + std::string(option) + "\" to another");
    schema.push_back({name, type});
  }
  setup.set_schema(std::move(schema));
}

Type Unpivot::value_type() const {
  std::optional<Type> common = Type::untyped();
  for (const std::size_t column : turned_) {
    if (common) common = common_type(*common, input_[column].type);
  }
  if (common) return *common;
  for (const std::size_t column : turned_)
    check_fit_for_text(input_[column], Lost::Spelling, "be made text beside columns of other types");
  return Kind::Text;
}

std::optional<std::size_t> Unpivot::origin_of(Outlet /*outlet*/, std::size_t column) const {
  return column < kept_.size() ? std::optional(kept_[column]) : std::nullopt;
}

Column Unpivot::as_values(const Column& column) const {
  if (column.type() == value_type_) return column;
  std::vector<Misfit> misfits;
  Column values = convert(value_type_.kind() == Kind::Text ? to_text(column) : column, value_type_, misfits);
  if (!misfits.empty()) throw failure(misfits.front().why);
  return values;
}

Flow Unpivot::process(const Chunk& chunk, TransformOutput& out) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  std::vector<Column> sources;
  for (const std::size_t column : turned_) sources.push_back(as_values(chunk[column]));
  Builder names(Kind::Text);
  Builder values(value_type_);
  std::vector<std::uint32_t> parents;
  std::size_t kept_bytes = 0;
  const auto flush = [&] {
    Chunk result{parents.size(), {}};
    for (const std::size_t column : kept_) result.columns.push_back(take(chunk[column], parents));
    result.columns.push_back(names.finish());
    result.columns.push_back(values.finish());
    out.emit(result, parents);
    parents.clear();
    kept_bytes = 0;
  };
  for (std::uint32_t row = 0; row < chunk.rows; ++row) {
    std::size_t row_bytes = 0;
    for (const std::size_t column : kept_) row_bytes += weight(chunk[column], {row, row + 1U});
    for (std::size_t i = 0; i < turned_.size(); ++i) {
      names.append<Text>(input_[turned_[i]].name);
      values.append_from(sources[i], row);
      parents.push_back(row);
      kept_bytes += row_bytes;
      if (parents.size() >= chunk_rows_ || kept_bytes >= most_bytes) flush();
    }
  }
  flush();
  return Flow::GoOn;
}

}  // namespace weir::rows
