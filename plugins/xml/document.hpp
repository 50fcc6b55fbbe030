// A column's XML text as a tree.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <weir/buffer.hpp>

#include "xml/parser.hpp"

namespace weir::xml {

/// Expat builds the tree, since pugixml's own parser lets through what is not XML and expands no entity.
class Document final : private Events {
 public:
  /// Gives the root element, which lasts until the next call. Throws a bad row.
  pugi::xml_node parse(std::string_view xml);

  /// The namespace that it first declares for a prefix. `xsi` has its usual one even so.
  std::optional<std::string> uri_of(const std::string& prefix) const;
  /// Whether some namespace goes by two prefixes.
  bool has_synonyms() const { return has_synonyms_; }

  /// Appends an element as XML, with the declarations from around it that it needs; any other match as its
  /// text.
  void append_xml(Buffer& out, const pugi::xpath_node& match) const;

 private:
  void start(std::string_view name, Attributes attributes) override;
  void end() override;
  void text(std::string_view piece) override { text_.append(piece); }
  void comment(const char* text) override;
  void instruction(const char* target, const char* data) override;
  void unresolved(Error why) override { throw std::move(why); }

  pugi::xml_node add(pugi::xml_node_type type);
  void end_text();
  void declare(std::string_view prefix, std::string_view uri);

  Parser parser_{*this, Parser::Encoding::Utf8};
  pugi::xml_document tree_;
  pugi::xml_node open_;
  std::string text_;
  std::map<std::string, std::string> uris_;      // The first for each prefix,
  std::map<std::string, std::string> prefixes_;  // and the other way round.
  bool has_synonyms_ = false;
};

/// Appends all the text within a match: XPath's string value.
void append_text(Buffer& out, const pugi::xpath_node& match);

}  // namespace weir::xml
