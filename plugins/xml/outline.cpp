#include "xml/outline.hpp"

#include <fmt/core.h>

namespace weir::xml {
namespace {

/// The declared type of one occurrence of the first of `names` that `parent` has.
std::optional<Type> declared_part(const std::optional<Type>& parent,
                                  std::initializer_list<std::string_view> names) {
  if (!parent || parent->kind() != Kind::Struct) return std::nullopt;
  for (const auto name : names) {
    if (const auto index = find_field(parent->fields(), name)) {
      const Type& type = parent->fields()[*index].type;
      return type.kind() == Kind::List ? type.element() : type;
    }
  }
  return std::nullopt;
}

std::optional<Type> declared_value(const std::optional<Type>& declared, bool infers) {
  const bool is_struct = declared && declared->kind() == Kind::Struct;
  const auto type = is_struct ? declared_part(declared, {spare_text_field, text_field}) : declared;
  return type || infers ? type : Type(Kind::Text);
}

}  // namespace

Outline::Outline(std::string_view name_, bool is_attribute_, std::optional<Type> declared_,
                 const Spelling& spelling, bool infers)
    : name(name_),
      is_attribute(is_attribute_),
      declared(std::move(declared_)),
      values(spelling, declared_value(declared, infers)) {}

void Outline::merge(Outline&& other) {
  repeats = repeats || other.repeats;
  if (other.first < first) name = other.name;
  first = std::min(first, other.first);
  first_text = std::min(first_text, other.first_text);
  first_mixed = std::min(first_mixed, other.first_mixed);
  values.merge(other.values);
  PartIndex::Cursor cursor;
  for (auto& part : other.parts) {
    const Name full_name = Name::of(part.spaces.front(), part.name);
    if (const auto same = index.find(part.is_attribute, full_name, cursor)) {
      parts[*same].merge(std::move(part));
    } else {
      index.add(part.is_attribute, full_name, parts.size());
      parts.push_back(std::move(part));
    }
  }
}

void Outline::join_namesakes() {
  std::vector<Outline> apart = std::exchange(parts, {});
  written = {};
  PartIndex::Cursor cursor;
  for (Outline& part : apart) {
    if (const auto same = written.find(part.is_attribute, {no_space, part.name}, cursor)) {
      parts[*same].spaces.push_back(part.spaces.front());
      parts[*same].merge(std::move(part));
    } else {
      written.add(part.is_attribute, {no_space, part.name}, parts.size());
      parts.push_back(std::move(part));
    }
  }
  for (Outline& part : parts) part.join_namesakes();
}

std::size_t Outline::count_parts() const {
  std::size_t count = parts.size();
  for (const auto& part : parts) count += part.count_parts();
  return count;
}

Outliner::Outliner(const Spellings& spellings, const Schema& declared, bool infers)
    : spellings_(spellings),
      infers_(infers),
      root_("", false, Type::structure(declared), spellings.of(text_field), infers) {}

void Outliner::add(std::size_t file, const Records& records, std::span<const Record> some) {
  now_.file = file;
  for (const Record& record : some) {
    now_.line = record.line;
    root_.first = std::min(root_.first, now_);
    const Tree tree = records.tree(record);
    visit(root_, tree, *tree.root);
  }
  add_waiting_values();
}

void Outliner::add_waiting_values() {
  for (Outline* outline : std::exchange(waiting_, {})) {
    outline->values.add(std::exchange(outline->waiting_values, {}), {now_.file},
                        std::exchange(outline->waiting_lines, {}));
  }
}

void Outliner::visit(Outline& outline, const Tree& tree, const Node& node) {
  ++now_.step;
  if (!node.is_plain()) visit_parts(outline, tree, node);
  if (node.has_own_text && !outline.first_text) outline.first_text = now_;
  if (node.has_own_text && node.has_children && !outline.first_mixed) outline.first_mixed = now_;
  if (outline.values.settled()) return;
  const auto value = tree.value(node);
  if (!value) return;
  // XML can't tell empty text from no number, so an empty element counts as a blank, which fits any type.
  const TextCell cell = value->empty() ? " " : outline.values.spelling().clean(*value);
  if (value->empty() || cell.empty()) {
    outline.values.add(cell, {now_.file}, now_.line);
    return;
  }
  if (outline.waiting_values.empty()) waiting_.push_back(&outline);
  outline.waiting_values.push_back(cell);
  outline.waiting_lines.push_back(now_.line);
}

void Outliner::visit_parts(Outline& outline, const Tree& tree, const Node& node) {
  const std::uint64_t began = now_.step;
  PartIndex::Cursor cursor;
  for (const Node* part = node.first(); part != node.next(); part = part->next()) {
    const auto known = outline.index.find(part->is_attribute, tree.full_name(*part), cursor);
    const std::size_t position = known ? *known : add_part(outline, tree, *part);
    Outline& seen = outline.parts[position];
    Outline& counted = outline.parts[seen.first_namesake];
    if (counted.last_parent == began) counted.repeats = true;
    counted.last_parent = began;
    visit(seen, tree, *part);
  }
}

std::size_t Outliner::add_part(Outline& parent, const Tree& tree, const Node& node) {
  const std::string_view name = tree.name(node);
  const bool is_attribute = node.is_attribute;
  add_waiting_values();  // The parent's parts may move.
  ++parts_;
  if (parts_ > max_parts) throw too_many_parts();
  const std::string marked = (is_attribute ? "@" : "") + std::string(name);
  parent.index.add(is_attribute, tree.full_name(node), parent.parts.size());
  parent.written.add(is_attribute, {no_space, name}, parent.parts.size());
  const std::string path = parent.path.empty() ? marked : parent.path + "." + marked;
  parent.parts.emplace_back(name, is_attribute, declared_part(parent.declared, {marked, name}),
                            spellings_.of(path), infers_);
  ++now_.step;
  Outline& part = parent.parts.back();
  part.path = path;
  part.first = now_;
  part.spaces = {node.space};
  PartIndex::Cursor cursor;
  part.first_namesake = *parent.written.find(is_attribute, {no_space, name}, cursor);
  return parent.parts.size() - 1;
}

std::string spelling_path(std::string_view path) {
  std::string plain(path);
  std::erase(plain, '@');
  if (plain == spare_text_field) return std::string(text_field);
  for (const std::string_view field : {spare_text_field, text_field}) {
    const std::string ending = "." + std::string(field);
    while (plain.ends_with(ending)) plain.resize(plain.size() - ending.size());
  }
  return plain;
}

Error too_many_parts() {
  return failure(fmt::format("the records have more than {} different attributes and elements", max_parts))
      .with_hint(R"(set "record" to an element further in, or name the one that holds them in "keep_xml")");
}

}  // namespace weir::xml
