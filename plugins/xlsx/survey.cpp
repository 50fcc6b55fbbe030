#include "xlsx/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "chunks/unique_names.hpp"
#include "convert/convert.hpp"

namespace weir::xlsx {
namespace {

constexpr std::array<const char*, 9> words_for_kinds{"text",          "a number", "a number",
                                                     "true or false", "a date",   "a date",
                                                     "a time in UTC", "a time",   "a duration"};

std::string name_in(const SheetRow& header, const Cell& cell) {
  if (cell.kind == CellKind::Fault) {
    throw failure(
        fmt::format("the header's cell {} {}", cell_name(cell.column, header.number), header.text_of(cell)))
        .with_hint(R"(mend it, or set "header" to false)")
        .in_file("", header.number);
  }
  Buffer text;
  header.spell(cell, text);
  std::string name(text.view());
  std::erase(name, '\0');
  name.erase(name.find_last_not_of(" \t\r\n") + 1);
  return name.erase(0, name.find_first_not_of(" \t\r\n"));
}

/// Never with a name that the sheet has.
void name_blanks(Schema& fields) {
  std::unordered_set<std::string> taken;
  for (const Field& field : fields) taken.insert(field.name);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].name.empty()) continue;
    const std::string plain = fmt::format("column_{}", i + 1);
    std::string name = plain;
    for (int number = 2; taken.contains(name); ++number) name = fmt::format("{}_{}", plain, number);
    taken.insert(name);
    fields[i].name = name;
  }
}

}  // namespace

Survey::Profile& Survey::profile_at(std::size_t column) {
  if (column >= sheet_.size()) sheet_.resize(column + 1);
  sheet_[column].is_used = true;
  return sheet_[column];
}

void Survey::begin_sheet(std::size_t file, const SheetRow& header) {
  file_ = file;
  sheet_.clear();
  for (const Cell& cell : header.cells) profile_at(cell.column).name = name_in(header, cell);
}

void Survey::see(const SheetRow& record) {
  constexpr std::int64_t exact_ints = std::int64_t{1} << 53;
  for (const Cell& cell : record.cells) {
    Profile& profile = profile_at(cell.column);
    if (cell.kind == CellKind::Fault) continue;
    // It is what a formula gives in place of a value, so it has no say in the type.
    if (cell.kind == CellKind::Text && cell.text_size == 0) {
      profile.has_empty_text = true;
      continue;
    }
    const Sighting here{file_, record.number, cell.column};
    Sighting& first = profile.first[static_cast<std::size_t>(cell.kind)];
    if (first.row == 0) first = here;
    if (cell.is_padded && profile.padded.row == 0) profile.padded = here;
    if (cell.kind == CellKind::Int && (cell.value > exact_ints || cell.value < -exact_ints))
      profile.has_huge_int = true;
  }
}

void Survey::Profile::merge(const Profile& later) {
  for (std::size_t kind = 0; kind < first.size(); ++kind) {
    if (first[kind].row == 0) first[kind] = later.first[kind];
  }
  if (padded.row == 0) padded = later.padded;
  has_empty_text = has_empty_text || later.has_empty_text;
  has_huge_int = has_huge_int || later.has_huge_int;
}

Places Survey::end_sheet() {
  // A table needn't start in column A.
  const auto start =
      static_cast<std::size_t>(std::ranges::find(sheet_, true, &Profile::is_used) - sheet_.begin());
  Schema own;
  for (std::size_t column = start; column < sheet_.size(); ++column)
    own.push_back({sheet_[column].name, Kind::Text});
  name_blanks(own);
  rename_repeats(own);

  Schema earlier;
  for (const Profile& profile : all_) earlier.push_back({profile.name, Kind::Text});
  const auto matches = match_fields(own, earlier);
  Places places(sheet_.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::size_t place = matches[i].value_or(all_.size());
    if (place == all_.size()) all_.push_back({.name = own[i].name});
    all_[place].merge(sheet_[start + i]);
    places[start + i] = place;
  }
  return places;
}

std::optional<Type> Survey::one_type(const Profile& profile) {
  const auto kinds =
      std::ranges::count_if(profile.first, [](const Sighting& first) { return first.row > 0; });
  const auto has_only = [&](auto... wanted) {
    return kinds == (static_cast<int>(profile.has(wanted)) + ...);
  };
  if (kinds == 0) return profile.has_empty_text ? Type(Kind::Text) : Type::untyped();
  if (has_only(CellKind::Text)) return Kind::Text;
  if (has_only(CellKind::Int)) return Kind::Int;
  if (has_only(CellKind::Int, CellKind::Float) && !profile.has_huge_int) return Kind::Float;
  if (has_only(CellKind::Bool)) return Kind::Bool;
  if (has_only(CellKind::Date)) return Kind::Date;
  if (has_only(CellKind::Date, CellKind::Timestamp)) return Kind::Timestamp;
  if (has_only(CellKind::UtcTime)) return Kind::TimestampTz;
  if (has_only(CellKind::Time)) return Type::native("time");
  if (has_only(CellKind::Duration)) return Type::native("duration[ms]");
  return std::nullopt;
}

Type Survey::type_of(const Profile& profile, Notes& notes) {
  const auto add_note = [&](const char* cause, const Sighting& where, const std::string& text) {
    notes.add({cause, fmt::format("column {} {}", quote(profile.name), text), where.file, where.row,
               profile.name, cell_name(where.column, where.row)});
  };
  if (const Sighting& padded = profile.padded; padded.row > 0) {
    add_note(
        "padded", padded,
        fmt::format("has numbers that are only shown with zeros in front, as in {}; the zeros are not read",
                    cell_name(padded.column, padded.row)));
  }
  if (const auto type = one_type(profile)) return *type;

  std::vector<std::size_t> kinds;
  for (std::size_t kind = 0; kind < profile.first.size(); ++kind) {
    if (profile.first[kind].row > 0) kinds.push_back(kind);
  }
  std::ranges::sort(kinds, {}, [&](std::size_t kind) {
    return std::pair(profile.first[kind].file, profile.first[kind].row);
  });
  const auto is_unlike_first = [&](std::size_t kind) {
    return std::string_view(words_for_kinds[kind]) != words_for_kinds[kinds.front()];
  };
  const auto unlike = std::ranges::find_if(kinds, is_unlike_first);
  const std::size_t other = unlike == kinds.end() ? kinds.back() : *unlike;
  const Sighting& first = profile.first[kinds.front()];
  const Sighting& second = profile.first[other];
  add_note(
      "mixed", second,
      fmt::format(
          R"(is text, since its cells are mixed: {} has {}, and {} {}; "types" or "null" can change that)",
          cell_name(first.column, first.row), words_for_kinds[kinds.front()],
          cell_name(second.column, second.row),
          unlike == kinds.end() ? "one that no one type holds with it" : words_for_kinds[other]));
  return Kind::Text;
}

Survey::Columns Survey::columns(const TypeOptions& types, Notes& notes) const {
  TextList names;
  for (const Profile& profile : all_) names.push_back(profile.name);
  const auto declared = all_.empty() ? std::vector<std::optional<Type>>() : types.match(names);
  Columns columns;
  for (std::size_t i = 0; i < all_.size(); ++i) {
    const std::optional<Type>& type = declared[i];
    columns.schema.push_back({names[i], type ? *type : type_of(all_[i], notes)});
    columns.is_declared.push_back(type.has_value());
  }
  return columns;
}

}  // namespace weir::xlsx
