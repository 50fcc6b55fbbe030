#include "xml/reader.hpp"

#include "blocks/blocks.hpp"

namespace weir::xml {
namespace {

constexpr std::size_t piece_bytes = std::size_t{128} << 10;

constexpr Name xsi_nil{space_of(xsi_uri), "nil"};

}  // namespace

Reader::Reader(const ReadRules& rules, std::string path, ReadBytes read)
    : rules_(rules), path_(std::move(path)), read_(std::move(read)), parser_(*this, rules.encoding) {}

Records Reader::next() {
  if (error_) std::rethrow_exception(error_);
  try {
    read_piece();
  } catch (Error& error) {
    if (error.file.empty()) {
      error.file = path_;
      if (error.line > 0) error.line += skipped_lines_;
    }
    error_ = std::current_exception();
  }
  return take_whole_records();
}

void Reader::read_piece() {
  // Expat scans an unfinished token again with each piece, so the pieces grow with it.
  Buffer& input = block_.input;
  const std::size_t old_size = input.size();
  const std::size_t wanted = std::clamp(old_size - parsed_, piece_bytes, max_record_bytes / 4);
  char* room = input.room(wanted);
  const File::Read read = read_(room, wanted);
  input.set_end(room + read.count);
  ended_ = read.ended;
  idle_ = !read.ended && read.count < wanted;
  if (!started_) skip_leading_blanks();
  if (!started_) return;
  parser_.parse(input.view().substr(old_size), ended_);
  parsed_ = std::max(parsed_, in_block(parser_.begin()));
  check_size();
}

/// Strictly these are an error before an XML declaration, but templates often leave them there.
void Reader::skip_leading_blanks() {
  const std::string_view bytes = block_.input.view();
  const std::size_t blanks = std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size());
  started_ = blanks < bytes.size();
  if (blanks == 0) return;
  skipped_lines_ += std::ranges::count(bytes.substr(0, blanks), '\n');
  std::memmove(block_.input.data(), bytes.data() + blanks, bytes.size() - blanks);
  block_.input.resize(bytes.size() - blanks);
}

/// What belongs to an unfinished record or token moves on to the next block.
Records Reader::take_whole_records() {
  const bool in_record = !open_.empty();
  const std::size_t done = in_record ? record_.raw.begin : parsed_;
  if (done == 0 && block_.list.empty()) return {};
  Records whole = std::exchange(block_, {});
  if (ended_) return whole;
  block_.input.append(whole.input.view().substr(done));
  block_position_ += done;
  parsed_ -= std::min(parsed_, done);
  block_.nodes.reserve(std::min(whole.nodes.size(), piece_bytes));
  if (in_record) {
    const auto first = whole.nodes.begin() + static_cast<std::ptrdiff_t>(record_.first_node);
    block_.nodes.assign(first, whole.nodes.end());
    block_.labels.append(whole.labels.view().substr(record_.first_label));
    block_.texts.append(whole.texts.view().substr(record_.first_text));
    record_.first_node = 0;
    record_.first_label = 0;
    record_.first_text = 0;
    record_.raw.begin = 0;
  }
  return whole;
}

std::size_t Reader::in_block(std::uint64_t position) const {
  return std::clamp(position, block_position_, block_position_ + block_.input.size()) - block_position_;
}

void Reader::check_size() const {
  const std::size_t parsed = block_.nodes.size() * sizeof(Node) + block_.labels.size() + block_.texts.size();
  if (std::max(parsed, block_.input.size()) <= max_record_bytes) return;
  if (open_.empty()) throw failure("one tag or comment is larger than 256 MiB").in_file("", parser_.line());
  throw failure("a record is larger than 256 MiB")
      .in_file(path_, record_.line)
      .with_hint(R"(set "record" to an element that lies within this one)");
}

bool Reader::starts_record(std::string_view name, Space space) {
  ancestry_.resize(parser_.depth());
  ancestry_.back() = name;
  ancestry_spaces_.resize(parser_.depth());
  ancestry_spaces_.back() = space;
  if (!record_path_.matches(ancestry_, ancestry_spaces_, namespaces_)) {
    if (!saw_record_) census_.add(ancestry_);
    return false;
  }
  saw_record_ = true;
  record_path_.learn(ancestry_spaces_);
  record_ = {parser_.line() + skipped_lines_,
             block_.nodes.size(),
             block_.labels.size(),
             block_.texts.size(),
             {in_block(parser_.begin()), 0},
             nullptr};
  return true;
}

std::uint32_t Reader::add_label(std::string_view label) {
  block_.labels.append(label);
  return static_cast<std::uint32_t>(block_.labels.size() - record_.first_label);
}

bool Reader::is_kept_as_xml(std::string_view name, Space space) const {
  return std::any_of(rules_.kept_as_xml.begin(), rules_.kept_as_xml.end(),
                     [&](const std::string& kept) { return namespaces_.is_named(name, space, kept); });
}

void Reader::start(std::string_view name, Attributes attributes) {
  namespaces_.open(attributes);
  const Space space = namespaces_.of_element(name);
  if (!open_.empty()) {
    block_.nodes[record_.first_node + open_.back()].has_children = true;
  } else if (!starts_record(name, space)) {
    return;
  }
  open_.push_back(block_.nodes.size() - record_.first_node);
  Node& element = block_.nodes.emplace_back();
  element.name_begin = add_label({});
  element.name_end = add_label(name);
  element.space = space;
  element.text_begin = text_size();
  if (!rules_.kept_as_xml.empty() && is_structured() && is_kept_as_xml(name, space)) {
    verbatim_depth_ = open_.size();
  }
  for (const auto& [key, value] : attributes) add_attribute(key, value);
  check_size();
}

void Reader::add_attribute(std::string_view name, std::string_view value) {
  const Space space = namespaces_.of_attribute(name);
  if (is_structured()) {
    if (declared_prefix(name)) return;
    if (name == "xsi:nil" || Name::of(space, name) == xsi_nil) {
      block_.nodes[record_.first_node + open_.back()].is_nil = value == "true" || value == "1";
      return;
    }
  }
  Node& attribute = block_.nodes.emplace_back();
  attribute.is_attribute = true;
  attribute.space = space;
  attribute.name_begin = add_label({});
  attribute.name_end = add_label(name);
  attribute.text_begin = attribute.name_end;
  attribute.text_end = add_label(value);
  attribute.has_own_text = !is_blank(value);
}

void Reader::text(std::string_view piece) {
  if (open_.empty()) return;
  Node& element = block_.nodes[record_.first_node + open_.back()];
  element.has_own_text = element.has_own_text || !is_blank(piece);
  block_.texts.append(piece);
  if (block_.texts.size() > max_record_bytes) check_size();
}

void Reader::end() {
  namespaces_.close();
  if (open_.empty()) return;
  const std::size_t index = record_.first_node + open_.back();
  Node& element = block_.nodes[index];
  element.size = static_cast<std::uint32_t>(block_.nodes.size() - index);
  element.text_end = text_size();
  const bool is_too_deep =
      verbatim_depth_ == 0 && open_.size() == max_struct_depth + 1 && !element.is_plain();
  if (is_too_deep || verbatim_depth_ == open_.size()) {
    turn_into_text(element);
    block_.nodes.resize(index + 1);
    verbatim_depth_ = 0;
  }
  open_.pop_back();
  if (open_.empty()) {
    record_.raw.end = std::max(record_.raw.begin, in_block(parser_.end()));
    block_.list.push_back(std::move(record_));
  }
}

void Reader::turn_into_text(Node& element) {
  const std::string markup = markup_of(block_.tree(record_), element);
  block_.texts.resize(record_.first_text + element.text_begin);
  block_.texts.append(markup);
  check_size();
  element = {.name_begin = element.name_begin,
             .name_end = element.name_end,
             .text_begin = element.text_begin,
             .text_end = text_size(),
             .space = element.space};
  element.has_own_text = true;
}

/// Outside a record, the entity might have held records.
void Reader::unresolved(Error why) {
  if (open_.empty()) throw failure(why.message).with_hint(why.hint);
  if (!record_.trouble) record_.trouble = std::make_unique<Error>(std::move(why));
}

}  // namespace weir::xml
