#include "inference/spellings.hpp"

#include "chunks/field_finder.hpp"
#include "inference/number_marks.hpp"

namespace weir {
namespace {

bool is_by_column(const Options& options, const char* option) {
  const weir_value* value = options.entry(option);
  return value && value->kind == WEIR_VALUE_MAP;
}

char thousands_mark(const std::string& text) {
  if (!text.empty()) {
    const auto [mark, length] = leading_mark(text);
    if (length == text.size() && std::string_view(",. '_").find(mark) != std::string_view::npos) return mark;
  }
  throw mistake(quote(text) + " can't stand between thousands")
      .with_hint("give a comma, a point, a space, an apostrophe or an underscore");
}

void set_nulls(Spelling& spelling, const TextList& markers) { spelling.nulls = markers; }
void set_date_format(Spelling& spelling, const std::string& pattern) {
  spelling.date_format.emplace(pattern);
}

// The mark that is set last has its way, so that a column's own overrules one that is for all.
void set_decimal(Spelling& spelling, const std::string& mark) {
  spelling.decimal = mark.front();
  if (spelling.thousands == spelling.decimal) spelling.thousands = 0;
}

void set_thousands(Spelling& spelling, const std::string& mark) {
  spelling.thousands = thousands_mark(mark);
  if (spelling.decimal == spelling.thousands) spelling.decimal = 0;
}

void refuse_same_marks(const Options& options) {
  const bool by_column = is_by_column(options, "decimal");
  if (!options.has("decimal") || !options.has("thousands") || by_column != is_by_column(options, "thousands"))
    return;
  const auto marks = [&](const char* option) {
    return by_column ? options.get<TextMap>(option) : TextMap{{"", options.get<std::string>(option)}};
  };
  const TextMap decimals = marks("decimal");
  for (const auto& entry : marks("thousands")) {
    if (std::find(decimals.begin(), decimals.end(), entry) == decimals.end()) continue;
    throw mistake(R"("decimal" and "thousands" are the same mark)")
        .in_option("thousands")
        .in_column(entry.first);
  }
}

void imply_decimal(Spelling& spelling) {
  if (spelling.thousands == '.') spelling.decimal = ',';
  if (spelling.thousands == ',') spelling.decimal = '.';
}

}  // namespace

template <class T, class Set>
void Spellings::read_common(const Options& options, const char* option, Set set) {
  if (!options.has(option) || is_by_column(options, option)) return;
  for_option(option, [&] { set(common_, options.get<T>(option)); });
}

template <class T, class Set>
void Spellings::read_own(const Options& options, const char* option, Set set) {
  if (!is_by_column(options, option)) return;
  for (const auto& entry : options.get<Map<T>>(option)) {
    Own& own = own_.try_emplace(renamed(entry.first), Own{common_, option}).first->second;
    for_option(option, [&] { set(own.spelling, entry.second); });
  }
}

Spellings::Spellings(const Options& options, Rename rename) : rename_(rename) {
  refuse_same_marks(options);
  common_.trim = options.find<bool>("trim").value_or(false);
  read_common<TextList>(options, "null", set_nulls);
  read_common<std::string>(options, "decimal", set_decimal);
  read_common<std::string>(options, "thousands", set_thousands);
  read_common<std::string>(options, "date_format", set_date_format);

  read_own<TextList>(options, "null", set_nulls);
  read_own<std::string>(options, "decimal", set_decimal);
  read_own<std::string>(options, "thousands", set_thousands);
  read_own<std::string>(options, "date_format", set_date_format);

  imply_decimal(common_);
  for (auto& [column, own] : own_) imply_decimal(own.spelling);
}

std::string Spellings::renamed(std::string_view column) const {
  return rename_ ? rename_(column) : std::string(column);
}

Schema Spellings::as_fields(const TextList& columns) const {
  Schema fields;
  for (const auto& column : columns) fields.push_back({renamed(column), {}});
  return fields;
}

std::vector<const Spelling*> Spellings::match(const TextList& columns) const {
  std::vector<const Spelling*> spellings(columns.size(), &common_);
  if (own_.empty()) return spellings;
  const Schema fields = as_fields(columns);
  const FieldFinder finder(fields);
  for (const auto& [column, own] : own_) {
    if (const auto index = finder.find(column)) spellings[*index] = &own.spelling;
  }
  return spellings;
}

const Spelling& Spellings::of(std::string_view column) const {
  const std::string name = renamed(column);
  if (const auto exact = own_.find(name); exact != own_.end()) return exact->second.spelling;
  for (const auto& [other, own] : own_) {
    if (equal_ignoring_case(other, name)) return own.spelling;
  }
  return common_;
}

void Spellings::check_names(const TextList& columns) const {
  if (own_.empty() || columns.empty()) return;
  const Schema fields = as_fields(columns);
  const FieldFinder finder(fields);
  std::vector<bool> is_named(fields.size());
  for (const auto& entry : own_) {
    for_option(entry.second.option, [&] {
      const std::size_t index = finder.index(entry.first);
      if (is_named[index]) {
        throw mistake("the column " + quote(columns[index]) + " is named in two letter cases")
            .with_hint("spell it alike in every option");
      }
      is_named[index] = true;
    });
  }
}

bool Spellings::has_markers() const {
  const auto has_own = [](const auto& entry) { return !entry.second.spelling.nulls.empty(); };
  return !common_.nulls.empty() || std::any_of(own_.begin(), own_.end(), has_own);
}

}  // namespace weir
