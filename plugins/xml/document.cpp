#include "xml/document.hpp"

#include <fmt/core.h>

#include <set>

#include "xml/namespaces.hpp"

namespace weir::xml {
namespace {

/// Pugixml answers false where memory runs out.
void require_memory(bool done) {
  if (!done) throw std::bad_alloc();
}

struct BufferWriter final : pugi::xml_writer {
  explicit BufferWriter(Buffer& out_) : out(out_) {}

  /// Pugixml leaves a carriage return bare, and the next parser would take that for a line feed.
  void write(const void* data, std::size_t size) override {
    std::string_view rest(static_cast<const char*>(data), size);
    for (std::size_t at = rest.find('\r'); at != std::string_view::npos; at = rest.find('\r')) {
      out.append(rest.substr(0, at));
      out.append("&#13;");
      rest.remove_prefix(at + 1);
    }
    out.append(rest);
  }

  Buffer& out;
};

bool has_content(pugi::xml_node node) {
  return node.type() == pugi::node_element || node.type() == pugi::node_document;
}

void append_descendant_text(Buffer& out, pugi::xml_node parent) {
  for (const pugi::xml_node child : parent) {
    if (child.type() == pugi::node_pcdata) {
      out.append(child.value());
    } else {
      append_descendant_text(out, child);
    }
  }
}

/// Besides the prefixes of names, those in values such as xsi:type="m:Price".
void add_used_prefixes(pugi::xml_node element, std::set<std::string_view>& prefixes) {
  prefixes.insert(prefix_of(element.name()));
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (declared_prefix(attribute.name())) continue;
    for (const std::string_view prefix : {prefix_of(attribute.name()), prefix_of(attribute.value())}) {
      if (!prefix.empty()) prefixes.insert(prefix);
    }
  }
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_element) add_used_prefixes(child, prefixes);
  }
}

/// The declarations around an element that it or its content needs.
std::vector<pugi::xml_attribute> inherited_declarations(pugi::xml_node element) {
  std::set<std::string_view> needed;
  add_used_prefixes(element, needed);
  std::vector<pugi::xml_attribute> inherited;
  for (pugi::xml_node holder = element; !holder.empty(); holder = holder.parent()) {
    for (const pugi::xml_attribute attribute : holder.attributes()) {
      const auto prefix = declared_prefix(attribute.name());
      if (!prefix || !needed.contains(*prefix)) continue;
      needed.erase(*prefix);
      if (holder != element && *attribute.value() != '\0') inherited.push_back(attribute);
    }
  }
  return inherited;
}

}  // namespace

pugi::xml_node Document::parse(std::string_view xml) {
  parser_.reset();
  tree_.reset();
  text_.clear();
  open_ = tree_.root();
  uris_.clear();
  prefixes_.clear();
  has_synonyms_ = false;
  const auto lead = xml.substr(0, xml.find('<'));
  const std::size_t skipped = is_blank(lead) ? lead.size() : 0;
  try {
    parser_.parse(xml.substr(skipped), true);
  } catch (const Error& error) {
    const auto line = error.line + std::ranges::count(xml.substr(0, skipped), '\n');
    throw bad_row(fmt::format("line {} of the value: {}", line, error.message)).with_hint(error.hint);
  }
  return tree_.document_element();
}

pugi::xml_node Document::add(pugi::xml_node_type type) {
  end_text();
  return open_.append_child(type);
}

void Document::end_text() {
  if (text_.empty()) return;
  require_memory(open_.append_child(pugi::node_pcdata).set_value(text_.c_str()));
  text_.clear();
}

void Document::start(std::string_view name, Attributes attributes) {
  open_ = add(pugi::node_element);
  require_memory(open_.set_name(std::string(name).c_str()));
  for (const auto& [key, value] : attributes) {
    require_memory(open_.append_attribute(std::string(key).c_str()).set_value(std::string(value).c_str()));
    if (const auto prefix = declared_prefix(key)) declare(*prefix, value);
  }
}

void Document::declare(std::string_view prefix, std::string_view uri) {
  if (uri.empty()) return;
  uris_.emplace(prefix, uri);
  const std::string& first = prefixes_.emplace(uri, prefix).first->second;
  if (first != prefix || (uri == xsi_uri && prefix != "xsi")) has_synonyms_ = true;
}

std::optional<std::string> Document::uri_of(const std::string& prefix) const {
  if (const auto known = uris_.find(prefix); known != uris_.end()) return known->second;
  return prefix == "xsi" ? std::optional<std::string>(xsi_uri) : std::nullopt;
}

void Document::end() {
  end_text();
  open_ = open_.parent();
}

void Document::comment(const char* text) { require_memory(add(pugi::node_comment).set_value(text)); }

void Document::instruction(const char* target, const char* data) {
  pugi::xml_node node = add(pugi::node_pi);
  require_memory(node.set_name(target) && node.set_value(data));
}

void append_text(Buffer& out, const pugi::xpath_node& match) {
  if (match.attribute()) {
    out.append(match.attribute().value());
  } else if (has_content(match.node())) {
    append_descendant_text(out, match.node());
  } else {
    out.append(match.node().value());
  }
}

void Document::append_xml(Buffer& out, const pugi::xpath_node& match) const {
  pugi::xml_node node = match.node();
  if (!has_content(node)) {
    append_text(out, match);
    return;
  }
  std::vector<pugi::xml_attribute> lent;
  if (!uris_.empty()) {
    for (const pugi::xml_attribute declaration : inherited_declarations(node)) {
      lent.push_back(node.append_copy(declaration));
      require_memory(!lent.back().empty());
    }
  }
  BufferWriter writer(out);
  node.print(writer, "", pugi::format_raw, pugi::encoding_utf8);
  for (const pugi::xml_attribute declaration : lent) node.remove_attribute(declaration);
}

}  // namespace weir::xml
