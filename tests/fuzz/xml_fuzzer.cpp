// A document's records don't depend on the pieces in which it arrives. Where it is well formed, they hold
// what pugixml's own parser finds, which shares no code with expat or the reader.
#include <algorithm>
#include <cstdlib>
#include <pugixml.hpp>

#include "../plugins/xml/events.hpp"
#include "xml/reader.hpp"

namespace {

using namespace weir;

void require(bool holds) {
  if (!holds) std::abort();
}

struct Seen {
  std::uint64_t line;
  std::string raw;
  std::string markup;
  bool is_bad;

  bool operator==(const Seen&) const = default;
};

struct Reading {
  std::vector<Seen> records;
  bool failed = false;

  bool operator==(const Reading&) const = default;
};

Reading read(std::string_view document, const xml::ReadRules& rules, std::size_t piece) {
  xml::Reader reader(rules, "in.xml", [&](char* bytes, std::size_t capacity) {
    const std::size_t count = document.copy(bytes, std::min(capacity, piece));
    document.remove_prefix(count);
    return File::Read{count, document.empty()};
  });
  Reading reading;
  try {
    while (!reader.has_ended()) {
      const xml::Records records = reader.next();
      for (const xml::Record& record : records.list) {
        const xml::Tree tree = records.tree(record);
        const std::string markup = xml::markup_of(tree, *tree.root);
        require(utf8_prefix(markup) == markup.size());
        reading.records.push_back(
            {record.line, std::string(records.raw(record)), markup, record.trouble != nullptr});
      }
    }
  } catch (const Error& error) {
    require(error.fault == Fault::Failure && utf8_prefix(error.message) == error.message.size());
    reading.failed = true;
  }
  return reading;
}

/// Its names, attributes and text, set apart by bytes that XML can't hold.
std::string content_of(pugi::xml_node node) {
  if (node.type() != pugi::node_element) return node.value();
  std::string content = std::string("\1") + node.name();
  for (const pugi::xml_attribute attribute : node.attributes()) {
    content.append("\2").append(attribute.name()).append("\2").append(attribute.value());
  }
  content += '\3';
  for (const pugi::xml_node child : node) content += content_of(child);
  return content + '\4';
}

/// The content of each `r` that lies in no other.
std::vector<std::string> records_by_pugixml(std::string_view text) {
  pugi::xml_document document;
  constexpr unsigned options = pugi::parse_default | pugi::parse_ws_pcdata;
  require(document.load_buffer(text.data(), text.size(), options, pugi::encoding_utf8));
  pugi::xpath_node_set found = document.select_nodes("//r[not(ancestor::r)]");
  found.sort();
  std::vector<std::string> records;
  for (const pugi::xpath_node& match : found) records.push_back(content_of(match.node()));
  return records;
}

/// Pugixml is given no DTD or other encoding. The reader drops some attributes, and flattens what is deep.
bool both_should_agree(std::string_view document) {
  if (xml::is_blank(document))
    return false;  // It is no XML, but the reader takes it for a file without records.
  for (const std::string_view sign : {"<!DOCTYPE", "encoding", "xmlns", "xsi:nil"}) {
    if (document.find(sign) != std::string_view::npos) return false;
  }
  const bool may_be_utf16 =
      document.find('\0') != std::string_view::npos || utf8_prefix(document) < document.size();
  const bool may_be_deep = std::cmp_greater(std::ranges::count(document, '<'), 2 * xml::max_struct_depth);
  return !may_be_utf16 && !may_be_deep;
}

void check_against_pugixml(std::string_view document, const Reading& reading) {
  const auto expected = records_by_pugixml(document);
  require(reading.records.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    require(records_by_pugixml(reading.records[i].markup) == std::vector{expected[i]});
    require(records_by_pugixml(reading.records[i].raw) == std::vector{expected[i]});
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  // Few inputs are well formed, so most get a frame.
  const std::array<std::pair<const char*, const char*>, 4> frames = {{
      {"", ""},
      {"<all><r>", "</r></all>"},
      {"<r a='", "'/>"},
      {"<!DOCTYPE all SYSTEM 'unread' [<!ENTITY e '<r>&#233;</r>'>]><all><r>", "</r></all>"},
  }};
  const auto [before, after] = frames[data[0] % frames.size()];
  const std::string document =
      before + std::string(reinterpret_cast<const char*>(data) + 2, size - 2) + after;

  xml::ReadRules rules{xml::RecordPath("r")};
  if (data[0] / 4 % 4 == 3) rules.kept_as_xml = {"k"};
  if (data[0] / 16 % 4 == 3) rules.encoding = xml::Parser::Encoding::Utf8;

  using Shortcut = xml::Parser::Shortcut;
  require(xml::EventLog::of(document, SIZE_MAX, Shortcut::PlainRuns) ==
          xml::EventLog::of(document, SIZE_MAX, Shortcut::None));

  const Reading whole = read(document, rules, SIZE_MAX);
  require(read(document, rules, 1U + data[1] % 32) == whole);
  if (!whole.failed && rules.kept_as_xml.empty() && both_should_agree(document)) {
    check_against_pugixml(document, whole);
  }
  return 0;
}
