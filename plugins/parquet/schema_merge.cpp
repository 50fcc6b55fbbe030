#include "parquet/schema_merge.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "convert/convert.hpp"

namespace weir::pq {
namespace {

/// A column, or a part of one, in one file.
struct Sighting {
  const Type* type;
  const Type* valued;
  const std::string* file;

  Sighting part(std::size_t index) const {
    const Type& own = type->fields()[index].type;
    return {&own, valued->is_untyped() ? valued : &valued->fields()[index].type, file};
  }
};
using Sightings = std::vector<Sighting>;

struct SightedField {
  std::string name;
  Sightings sightings;
};

bool is_identical(const Type& a, const Type& b) {
  const auto is_same_field = [](const Field& x, const Field& y) { return is_identical(x.type, y.type); };
  return a == b && a.is_untyped() == b.is_untyped() && a.native_name() == b.native_name() &&
         std::ranges::equal(a.fields(), b.fields(), is_same_field);
}

std::string in_lower_case(std::string name) {
  std::ranges::transform(name, name.begin(), ascii_lower);
  return name;
}

/// The fields of some structs, in the order of their first appearance.
std::vector<SightedField> fields_in(const Sightings& structs) {
  std::set<std::string> told_apart_by_case;
  for (const Sighting& each : structs) {
    std::set<std::string> seen;
    for (const auto& field : each.type->fields()) {
      const auto [name, is_new] = seen.insert(in_lower_case(field.name));
      if (!is_new) told_apart_by_case.insert(*name);
    }
  }
  std::vector<SightedField> fields;
  std::map<std::string, std::size_t> places;
  for (const Sighting& each : structs) {
    for (std::size_t i = 0; i < each.type->fields().size(); ++i) {
      const std::string& name = each.type->fields()[i].name;
      const std::string lower = in_lower_case(name);
      const auto [place, is_new] =
          places.emplace(told_apart_by_case.contains(lower) ? name : lower, fields.size());
      if (is_new) fields.push_back({name, {}});
      fields[place->second].sightings.push_back(each.part(i));
    }
  }
  return fields;
}

/// Whether the text of `coarse` is that of the same value of `fine`.
bool is_finer_unit(const Type& fine, const Type& coarse) {
  const std::vector<std::vector<std::string_view>> ladders{
      {"time", "time[ns]"}, {"duration[s]", "duration[ms]", "duration[us]", "duration[ns]"}};
  return std::ranges::any_of(ladders, [&](const auto& units) {
    const auto fine_unit = std::ranges::find(units, fine.native_name());
    return fine_unit != units.end() && std::ranges::find(units, coarse.native_name()) < fine_unit;
  });
}

/// One that holds every value of both.
std::optional<Type> whole_union(const Type& a, const Type& b) {
  if (is_finer_unit(a, b)) return a;
  if (is_finer_unit(b, a)) return b;
  return common_type(a, b);
}

/// Whether `wide` is what became of `narrow` in a later writer, or in one that had the values for it.
bool takes_over(const Type& wide, const Type& narrow) {
  const Kind kind = narrow.kind();
  if (wide.kind() == Kind::Float) return kind == Kind::Int || kind == Kind::Decimal;
  if (wide.native_name() == "timestamp[ns]") return kind == Kind::Timestamp || kind == Kind::Date;
  if (wide.native_name() == "timestamptz[ns]") return kind == Kind::TimestampTz;
  return wide.kind() == Kind::Text && wide.native_name().empty() && kind == Kind::Binary;
}

/// One that holds most values of both. The others will be bad rows.
std::optional<Type> near_union(const Type& a, const Type& b) {
  if (auto whole = whole_union(a, b)) return whole;
  if (takes_over(a, b)) return a;
  if (takes_over(b, a)) return b;
  const auto is_exact = [](const Type& type) {
    return type.kind() == Kind::Int || type.kind() == Kind::Decimal;
  };
  if (is_exact(a) && is_exact(b)) return Type::decimal(max_precision, std::max(a.scale(), b.scale()));
  return std::nullopt;
}

Error no_union(const Sighting& here, const Type& before, const std::string& column) {
  return failure(fmt::format("the column is {} here and {} in the files before, and no type holds both",
                             here.type->to_string(), before.to_string()))
      .in_file(*here.file)
      .in_column(column)
      .with_hint(R"(give it one in "types")");
}

Type merged_type(Sightings sightings, const std::string& column) {
  std::erase_if(sightings, [](const Sighting& each) { return each.type->is_untyped(); });
  if (sightings.empty()) return Type::untyped();
  const Type& first = *sightings.front().type;
  const auto is_like_first = [&](const Sighting& each) { return each.type->kind() == first.kind(); };
  if (first.is_nested() && std::ranges::all_of(sightings, is_like_first)) {
    Schema parts;
    for (auto& [name, seen] : fields_in(sightings)) {
      const std::string path = first.kind() == Kind::List ? column : fmt::format("{}.{}", column, name);
      parts.push_back({name, merged_type(std::move(seen), path)});
    }
    return first.kind() == Kind::List ? Type::list(parts.front().type) : Type::structure(std::move(parts));
  }

  std::optional<Type> whole = first;
  for (const Sighting& each : sightings) whole = whole ? whole_union(*whole, *each.type) : std::nullopt;
  if (whole) return *whole;

  // A writer that saw only nulls had to guess their type.
  const std::size_t guesses =
      std::erase_if(sightings, [](const Sighting& each) { return each.valued->is_untyped(); });
  if (guesses > 0) return merged_type(std::move(sightings), column);

  Type type = first;
  for (const Sighting& each : sightings) {
    const std::optional<Type> wider = near_union(type, *each.type);
    if (!wider) throw no_union(each, type, column);
    type = *wider;
  }
  return type;
}

Type declared_type(const SightedField& column, const Type& declared) {
  for (const Sighting& each : column.sightings) {
    if (can_convert(type_to_read(*each.type, *each.valued, declared), declared)) continue;
    throw mistake(fmt::format("the column {} is {} in {}, and can't be read as {}", quote(column.name),
                              each.type->to_string(), *each.file, declared.to_string()))
        .in_option("types");
  }
  // "types" has no words for a UUID or nanoseconds, so to pin one as text must not make plain text of it.
  const Type& first = *column.sightings.front().type;
  const auto is_first = [&](const Sighting& each) { return is_identical(*each.type, first); };
  const bool is_pinned =
      first == declared && !first.is_untyped() && std::ranges::all_of(column.sightings, is_first);
  return is_pinned ? first : declared;
}

}  // namespace

void SchemaMerge::add(File next) {
  const bool is_repeat = !files_.empty() && is_identical(files_.back().type, next.type) &&
                         is_identical(files_.back().valued, next.valued);
  if (!is_repeat) files_.push_back(std::move(next));
}

Schema SchemaMerge::merged(const TypeOptions& types) const {
  Sightings files;
  for (const File& file : files_) files.push_back({&file.type, &file.valued, &file.path});
  const std::vector<SightedField> columns = fields_in(files);
  if (columns.empty()) return types.declared();
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const auto& column : columns) names.push_back(column.name);
  const auto declared = types.match(names);

  Schema schema;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::optional<Type>& given = declared[i];
    schema.push_back(
        {names[i], given ? declared_type(columns[i], *given) : merged_type(columns[i].sightings, names[i])});
  }
  return schema;
}

Type type_to_read(const Type& own, const Type& valued, const Type& merged) {
  if (own == merged) return own;
  if (valued.is_untyped()) return valued;
  // As binary, it would become base64.
  if (own.kind() == Kind::Binary) return Kind::Text;
  if (own.kind() == Kind::Date && merged.native_name() == "timestamp[ns]") return Kind::Timestamp;
  if (!own.is_nested() || own.kind() != merged.kind()) return own;

  Schema parts(own.fields().begin(), own.fields().end());
  const auto places = match_fields(parts, merged.fields());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto place = places[i];
    if (place)
      parts[i].type = type_to_read(parts[i].type, valued.fields()[i].type, merged.fields()[*place].type);
  }
  return own.kind() == Kind::List ? Type::list(parts.front().type) : Type::structure(std::move(parts));
}

}  // namespace weir::pq
