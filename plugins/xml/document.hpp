// A column's XML text as a tree, and XPath over it.
#pragma once

#include <pugixml.hpp>
#include <weir/buffer.hpp>
#include <weir/options.hpp>

#include "xml/parser.hpp"

namespace weir::xml {

/// Expat builds the tree, since pugixml's own parser lets through what is not XML and expands no entity.
class Document final : private Events {
 public:
  /// Gives the root element, which lasts until the next call. Throws a bad row.
  pugi::xml_node parse(std::string_view xml);

 private:
  void start(const char* name, const char** attributes) override;
  void end() override;
  void text(std::string_view piece) override { text_.append(piece); }
  void comment(const char* text) override;
  void instruction(const char* target, const char* data) override;
  void unresolved(Error why) override { throw std::move(why); }

  pugi::xml_node add(pugi::xml_node_type type);
  void end_text();

  Parser parser_{*this, Parser::Encoding::Utf8};
  pugi::xml_document tree_;
  pugi::xml_node open_;
  std::string text_;
};

/// A compiled XPath 1.0 expression, in which `$name` is the job's parameter of that name, as text.
class Path {
 public:
  /// Throws a mistake.
  Path(const std::string& xpath, const Options& params);

  bool selects_nodes() const { return query_.return_type() == pugi::xpath_type_node_set; }
  /// In document order.
  pugi::xpath_node_set select(pugi::xml_node from) const;
  /// For a path that gives a string, a number or a boolean.
  std::string evaluate(pugi::xml_node from) const { return query_.evaluate_string(from); }

 private:
  std::unique_ptr<pugi::xpath_variable_set> variables_;  // The query points at these.
  pugi::xpath_query query_;
};

/// Appends all the text within a match: XPath's string value.
void append_text(Buffer& out, const pugi::xpath_node& match);
/// Appends an element as XML, and any other match as its text.
void append_xml(Buffer& out, const pugi::xpath_node& match);

}  // namespace weir::xml
