#include "inference/type_options.hpp"

#include "chunks/field_finder.hpp"

namespace weir {

TypeOptions::TypeOptions(const Options& options) {
  for (const auto& entry : options.find<TextMap>("types").value_or(TextMap())) {
    declared_.push_back({entry.first, for_option("types", [&] { return Type::parse(entry.second); })});
  }
  const auto infer = options.find<std::string>("infer");
  all_ = infer == "all";
  infers_ = infer != "none";
  if (!infer || all_ || !infers_) return;
  const auto rows = options.get<std::int64_t>("infer");
  if (rows < 1) {
    throw mistake("types can't be inferred from " + *infer + " rows")
        .in_option("infer")
        .with_hint(R"(give "all", "none" or a number from 1)");
  }
  rows_ = rows;
}

std::optional<std::uint64_t> TypeOptions::sample(std::span<const InputFile> files) const {
  if (all_ || rows_) return rows_;
  const bool piped = std::any_of(files.begin(), files.end(), [](const auto& file) { return !file.length; });
  return piped ? std::optional(pipe_sample) : std::nullopt;
}

std::vector<std::optional<Type>> TypeOptions::match(const std::vector<std::string>& columns) const {
  Schema fields;
  for (const auto& name : columns) fields.push_back({name, {}});
  const auto indices = for_option("types", [&] { return FieldFinder(fields).indices(names_of(declared_)); });
  std::vector<std::optional<Type>> types(columns.size());
  for (std::size_t i = 0; i < indices.size(); ++i) types[indices[i]] = declared_[i].type;
  return types;
}

}  // namespace weir
