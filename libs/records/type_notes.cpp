#include "records/type_notes.hpp"

#include <fmt/core.h>

namespace weir::json {
namespace {

/// In the order of the bits of Shape::Seen.
constexpr std::array<std::string_view, 5> value_kinds = {"a bool", "a number", "a string", "an array",
                                                         "an object"};

using Sightings = std::vector<std::pair<RecordPlace, std::string_view>>;

Sightings sightings_in(const Shape& shape) {
  Sightings found;
  for (std::size_t kind = 0; kind < value_kinds.size(); ++kind) {
    if ((shape.seen & (1U << kind)) != 0) found.emplace_back(shape.first_seen[kind], value_kinds[kind]);
  }
  std::sort(found.begin(), found.end());
  return found;
}

Finding last_zeros_in(const std::string& path, const char* cause) {
  return {
      .cause = cause,
      .text = fmt::format(
          R"(the key {} is read as a float, in which 2.10 and 2.1 would be one number: if its values are codes, declare text in "types", or else a float)",
          quote(path)),
      .column = path};
}

void watch_within(const Shape& shape, const std::string& path, Columns& columns, Notes& notes) {
  if (shape.seen == Shape::Arrays) watch_within(*shape.element, path, columns, notes);
  if (shape.seen == Shape::Objects) {
    for (std::size_t i = 0; i < shape.members.size(); ++i)
      watch_within(shape.members[i], path + "." + shape.keys[i], columns, notes);
  }
  const Numbers& numbers = shape.numbers;
  if (shape.seen != Shape::Numerals || numbers.type().kind() != Kind::Float || numbers.may_merge()) return;
  const bool has_zeros = numbers.type().lost() == Lost::Identity;
  const std::size_t zero_scale = has_zeros ? std::bit_width(numbers.padded_scales) - 1 : 0;
  columns.late_zeros[path] =
      std::make_shared<LateZeros>(std::countr_zero(numbers.scales), zero_scale,
                                  [&notes, path] { notes.add(last_zeros_in(path, "late zeros")); });
}

class TypeNotes {
 public:
  TypeNotes(std::span<const InputFile> files, Notes& notes) : files_(files), notes_(notes) {}

  void look_into(const Shape& shape, const std::string& path) {
    if (shape.seen == Shape::Arrays) {
      look_into(*shape.element, path);
    } else if (shape.seen == Shape::Objects) {
      for (std::size_t i = 0; i < shape.members.size(); ++i)
        look_into(shape.members[i], path + "." + shape.keys[i]);
    } else if (const Sightings found = sightings_in(shape); found.size() > 1) {
      note_mixture(shape, path, found);
    } else if (shape.seen == Shape::Numerals && shape.numbers.may_merge()) {
      notes_.add(last_zeros_in(path, "last zeros"));
    }
  }

 private:
  /// A source with no files counts records.
  std::string where(const RecordPlace& place, std::size_t file_of_note) const {
    if (files_.empty()) return fmt::format("record {}", place.position);
    if (place.file == file_of_note) return fmt::format("line {}", place.position);
    return fmt::format("{}, line {}", files_[place.file].path, place.position);
  }

  void note_mixture(const Shape& shape, const std::string& path, const Sightings& found) {
    const std::size_t file = found[1].first.file;
    std::string kinds;
    for (const auto& [place, kind] : found) {
      kinds += fmt::format("{}{} in {}", kinds.empty() ? "" : " and ", kind, where(place, file));
    }
    const bool may_be_struct = shape.seen == (Shape::Arrays | Shape::Objects) && shape.element->seen == 0;
    const char* advice =
        may_be_struct ? "as a struct, in which [] is null, or as json" : "as text, or as json";
    notes_.add({.cause = "mixed types",
                .text = fmt::format(R"(the key {} has {}, so it is read as json; "types" can declare it {})",
                                    quote(path), kinds, advice),
                .file = files_.empty() ? Finding::no_file : file,
                .column = path,
                .detail = kinds});
  }

  std::span<const InputFile> files_;
  Notes& notes_;
};

}  // namespace

void note_types(const Shape& shape, const Columns& columns, std::span<const InputFile> files, Notes& notes) {
  for (std::size_t i = 0; i < columns.keyed.size(); ++i) {
    if (columns.declared[i]) continue;
    const std::string& name = columns.keyed[i].name;
    TypeNotes(files, notes).look_into(shape.members[shape.keys.find(name)], name);
  }
}

void watch_late_zeros(const Shape& shape, Columns& columns, Notes& notes) {
  for (std::size_t i = 0; i < columns.keyed.size(); ++i) {
    const std::string& name = columns.keyed[i].name;
    if (!columns.declared[i]) watch_within(shape.members[shape.keys.find(name)], name, columns, notes);
  }
}

}  // namespace weir::json
