#include "xml/row_maker.hpp"

#include <fmt/core.h>

namespace weir::xml {
namespace {

// Where records have few of many columns, the nulls take far more memory than the input did.
constexpr std::size_t chunk_cells = std::size_t{1} << 18;
constexpr std::size_t max_record_cells = std::size_t{1} << 26;

constexpr const char* shape_hint =
    R"(give the column its type in "types", or set "infer" to "all" so that the whole input is looked at)";

}  // namespace

RowMaker::RowMaker(const Slot& record, const Type& record_type, const std::string& path, SourceOutput& out)
    : record_(record), path_(path), out_(out), rows_(record_type), is_filled_(record.number) {}

void RowMaker::convert(const Records& records) {
  for (const Record& record : records.list) {
    add_row(records, record);
    if (cells_ >= chunk_cells) flush();
  }
  flush();
}

void RowMaker::add_row(const Records& records, const Record& record) {
  tree_ = records.tree(record);
  try {
    if (record.trouble) throw Error(*record.trouble);
    fill_struct(record_, rows_, *tree_.root);
    lines_.push_back(record.line);
  } catch (Error& error) {
    if (error.fault == Fault::Bug) throw;
    rows_.truncate(lines_.size());
    std::ranges::fill(is_filled_, 0);
    out_.reject(lines_.size(), Unit::Line, std::move(error).in_file(path_, record.line), records.raw(record));
  }
}

void RowMaker::flush() {
  cells_ = 0;
  if (lines_.empty()) return;
  out_.emit({lines_.size(), rows_.finish().children()}, path_, Unit::Line, lines_);
  lines_.clear();
}

void RowMaker::fill_struct(const Slot& slot, Builder& builder, const Node& element) {
  PartIndex::Cursor cursor;
  for (const Node* part = element.first(); part != element.next(); part = part->next()) {
    auto field = slot.index.find(part->is_attribute, tree_.full_name(*part), cursor);
    if (!field) field = slot.index.find(part->is_attribute, {no_space, tree_.name(*part)}, cursor);
    if (!field) throw unknown(slot, part);
    place(slot.fields[*field], builder.child(*field), *part, false);
  }
  if (element.has_own_text) {
    if (!slot.own_text) throw unknown(slot, nullptr);
    place(slot.fields[*slot.own_text], builder.child(*slot.own_text), element, true);
  }
  close_fields(slot, builder);
}

/// Gives a slot one of its occurrences.
void RowMaker::place(const Slot& slot, Builder& builder, const Node& node, bool text_alone) {
  if (slot.use == Use::None) return;
  Builder& target = slot.is_list ? builder.elements() : builder;
  const std::size_t size = target.size();
  const bool is_repeat = is_filled_[slot.number] != 0 && !slot.is_list;
  is_filled_[slot.number] = 1;
  try {
    if (is_repeat)
      throw bad_row("it occurs more than once, and is not a list").in_column(slot.path).with_hint(shape_hint);
    append(slot, target, node, text_alone);
  } catch (const Error& error) {
    if (slot.use == Use::Used || error.fault != Fault::BadRow) throw;
    target.truncate(is_repeat ? size - 1 : size);
    target.append_null();
    std::fill_n(&is_filled_[slot.number - slot.inner_slots], slot.inner_slots, 0);
  }
}

void RowMaker::append(const Slot& slot, Builder& builder, const Node& node, bool text_alone) {
  if (!slot.reader) {
    if (text_alone) throw unknown(slot, nullptr);
    const bool is_null = node.is_nil && node.is_plain() && !node.has_own_text;
    if (is_null) {
      builder.append_null();
    } else {
      fill_struct(slot, builder, node);
    }
    return;
  }
  if (!text_alone && !node.is_plain()) throw unknown(slot, node.first());
  const auto value = tree_.value(node);
  if (!value || (value->empty() && builder.type().kind() != Kind::Text)) {
    builder.append_null();
    return;
  }
  const TextCell cell = slot.spelling->clean(*value);
  const bool is_appended = slot.reader->append_if_plain(builder, cell);
  if (is_appended) return;
  if (auto why = slot.reader->append(builder, cell)) throw *std::move(why);
}

void RowMaker::close_fields(const Slot& slot, Builder& builder) {
  for (std::size_t i = 0; i < slot.fields.size(); ++i) {
    const Slot& field = slot.fields[i];
    const bool was_filled = is_filled_[field.number] != 0;
    is_filled_[field.number] = 0;
    if (!was_filled) {
      builder.child(i).append_null();
      cells_ += field.is_list ? 0 : field.inner_slots;
    } else if (field.is_list) {
      builder.child(i).end_list();
    }
  }
  builder.end_struct();
  cells_ += slot.fields.size();
  if (cells_ > chunk_cells + max_record_cells) {
    throw failure(fmt::format("the record makes more than {} values, nulls included", max_record_cells))
        .with_hint(R"(set "record" to an element that lies within this one)");
  }
}

/// `part` is null for the parent's own text.
Error RowMaker::unknown(const Slot& parent, const Node* part) const {
  const std::string what =
      part ? fmt::format("the {} {}", part->is_attribute ? "attribute" : "element", quote(tree_.name(*part)))
           : fmt::format("the element's own text, {},", quote(text_field));
  return bad_row(what + " is not in the schema").in_column(parent.path).with_hint(shape_hint);
}

}  // namespace weir::xml
