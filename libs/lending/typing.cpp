#include "lending/typing.hpp"

using namespace weir;

namespace {

TextCell cleaned_cell(weir_text text, const TextProfile& profile) {
  const TextCell cell = profile.spelling().clean(detail::from_c(text));
  if (utf8_prefix(cell) != cell.size()) throw bug("the text " + quote(cell) + " is not UTF-8");
  return cell;
}

bool is_empty_cell(TextCell cell) { return cell.empty() && !is_null(cell); }

}  // namespace

weir_typing::weir_typing(const Options& options, SourceSetup setup)
    : setup_(std::move(setup)),
      types_(options),
      spellings_(options),
      notes_(setup_),
      input_count_(setup_.c_request().input_count) {}

TextProfile& weir_typing::profile_of(const std::string& column) {
  const auto [entry, is_new] = by_name_.try_emplace(column, profiles_.size());
  if (!is_new) return profiles_[entry->second];
  std::optional<Type> declared;
  if (!types_.infers()) declared = Kind::Text;
  if (const auto index = find_field(types_.declared(), column)) declared = types_.declared()[*index].type;
  columns_.push_back({column, {}});
  return profiles_.emplace_back(spellings_.of(column), declared);
}

void weir_typing::see(const std::string& column, const weir_cells& cells) {
  if (cells.input >= std::max<std::size_t>(input_count_, 1) || (cells.count > 0 && !cells.lines))
    throw bug("cells were shown without their input or their lines");
  TextProfile& profile = profile_of(column);
  for (std::size_t i = 0; i < cells.count && !profile.settled(); ++i) {
    const TextCell cell = cleaned_cell(cells.texts[i], profile);
    // A profile takes spaces for what is null unless the column is text.
    profile.add(is_empty_cell(cell) ? " " : cell, {.file = cells.input}, cells.lines[i]);
  }
}

Schema weir_typing::decide(bool is_whole) {
  for (const Field& declared : types_.declared()) {
    if (!find_field(columns_, declared.name)) profile_of(declared.name);
  }
  spellings_.check_names(names_of(columns_));
  std::vector<ProfiledColumn> profiled;
  profiled.reserve(columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) profiled.push_back({columns_[i].name, &profiles_[i]});
  typed_ = choose_types(profiled, setup_, is_whole, notes_);
  notes_.flush();
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].type = typed_[i].type();
  return columns_;
}

Column weir_typing::read(std::size_t column, const weir_cells& cells, BadRows& misfits) const {
  if (column >= typed_.size()) throw bug("a column was read that is not among those that were decided");
  const TextReader& reader = typed_[column].reader();
  Builder values(reader.type());
  values.reserve(cells.count);
  for (std::size_t row = 0; row < cells.count; ++row) {
    TextCell cell = cleaned_cell(cells.texts[row], profiles_[column]);
    if (is_empty_cell(cell) && reader.type().kind() != Kind::Text) cell = {};
    if (const auto misfit = reader.append(values, cell)) {
      values.append_null();
      misfits.reject(row, *misfit);
    }
  }
  return values.finish();
}
