#include "records/columns.hpp"

#include <fmt/core.h>

#include "chunks/field_finder.hpp"

namespace weir::json {
namespace {

/// After a sample, a column in which only nulls were seen may yet have values.
Type without_untyped(const Type& type) {
  if (type.kind() == Kind::List) return Type::list(without_untyped(type.element()));
  if (type.kind() != Kind::Struct) return type.is_untyped() ? Type(Kind::Text) : type;
  Schema fields;
  for (const auto& field : type.fields()) fields.push_back({field.name, without_untyped(field.type)});
  return Type::structure(std::move(fields));
}

/// Gives each declared type to the key of that name, or else to the one so named in another letter case.
/// Gives back those that have no key.
Schema apply_declared(const Schema& declared, Columns& columns) {
  const FieldFinder finder(columns.keyed);
  const auto apply = [&](const Schema& fields, auto key_of) {
    Schema left;
    for (const Field& field : fields) {
      const std::optional<std::size_t> key = key_of(field.name);
      if (key && !columns.declared[*key]) {
        columns.keyed[*key].type = field.type;
        columns.declared[*key] = true;
      } else {
        left.push_back(field);
      }
    }
    return left;
  };
  const Schema inexact = apply(declared, [&](const std::string& name) { return finder.exact(name); });
  return apply(inexact, [&](const std::string& name) { return finder.find(name); });
}

}  // namespace

Schema Columns::schema() const {
  Schema all = keyed;
  if (extra) all.push_back({*extra, Kind::Json});
  return all;
}

TableFacts Columns::facts() const {
  const std::unordered_set<std::string> absent(sometimes_absent.begin(), sometimes_absent.end());
  TableFacts known;
  for (const Field& column : keyed) {
    if (absent.contains(column.name))
      known.columns.push_back({.name = column.name, .is_sometimes_absent = true});
  }
  return known;
}

Inference::Inference(Schema declared, std::optional<std::string> extra)
    : declared_(std::move(declared)), extra_(std::move(extra)) {
  std::erase_if(declared_, [&](const Field& field) { return field.name == extra_; });
  for (const auto& field : declared_) not_inferred_.insert(field.name);
  if (extra_) not_inferred_.insert(*extra_);
}

bool Inference::add(std::span<const Record> records, Appearance start) {
  Survey found = survey(records, start, not_inferred_);
  const std::lock_guard lock(mutex_);
  key_count_ += shape_.merge(found.shape);
  if (key_count_ > max_keys) throw too_many_keys();
  if (found.repeated && (!repeated_ || start < repeated_->first))
    repeated_ = {start, std::move(*found.repeated)};
  return found.well_formed;
}

Error Inference::too_many_keys() const {
  const std::string message = fmt::format("the records have more than {} different keys", max_keys);
  for (std::size_t i = 0; i < shape_.members.size(); ++i) {
    if (shape_.members[i].key_count() < max_keys / 2) continue;
    return failure(message + ", most of them in this column")
        .in_column(shape_.keys[i])
        .with_hint(
            fmt::format(R"(if its keys are data, as in a map, keep it whole with "types": {{{}: "json"}})",
                        quote(shape_.keys[i])));
  }
  return failure(message).with_hint(
      R"(if the keys are data, as in a map, set "infer" to "none", declare the fixed columns in "types", )"
      R"(and name a column for the rest in "extra")");
}

Columns Inference::columns(bool whole, Notes& notes) const {
  Columns columns{shape_.fields(), {}, extra_, shape_.keys_that_some_lack()};
  // A key with that name is collected like any other that has no column.
  std::erase_if(columns.keyed, [&](const Field& field) { return field.name == extra_; });
  if (!whole) {
    for (auto& field : columns.keyed) field.type = without_untyped(field.type);
  }
  columns.declared.resize(columns.keyed.size());
  const Schema unseen = apply_declared(declared_, columns);
  if (!unseen.empty() && !columns.keyed.empty()) {
    const std::string& name = unseen.front().name;
    notes.add({.cause = "unseen keys",
               .text = fmt::format(R"("types" names {}{}, which no record{} has as a key; {})", quote(name),
                                   unseen.size() > 1 ? fmt::format(" and {} more", unseen.size() - 1) : "",
                                   whole ? "" : " of the sample", suggest(name, names_of(columns.keyed)))});
  }
  columns.keyed.insert(columns.keyed.end(), unseen.begin(), unseen.end());
  columns.declared.resize(columns.keyed.size(), true);
  return columns;
}

}  // namespace weir::json
