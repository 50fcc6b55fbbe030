// The shortcut past expat changes nothing: expat alone is the judge.
#include <boost/test/unit_test.hpp>
#include <random>

#include "events.hpp"

namespace weir::xml {
namespace {

using Words = std::vector<std::string_view>;

class RandomDocument {
 public:
  explicit RandomDocument(unsigned seed) : random_(seed), fault_odds_(seed % 3 == 0 ? 100'000 : 40) {}

  std::string make() {
    std::string document(
        pick({"", "", "", "\xEF\xBB\xBF", "<?xml version='1.0' encoding='utf-8'?>\n",
              "<?xml version='1.0' encoding='ISO-8859-1'?>", "<!DOCTYPE all SYSTEM 'unread'>",
              "<!DOCTYPE all [<!ATTLIST a z CDATA 'given'>]>", "<!DOCTYPE all [<!ENTITY e '<b/>'>]>"}));
    document += "<all>";
    for (std::size_t left = below(12); left > 0; --left) document += text() + element(0);
    return document + "</all>";
  }

  std::size_t below(std::size_t end) { return random_() % end; }

 private:
  std::string_view pick(const Words& words) { return words[below(words.size())]; }
  std::string_view pick(const Words& sound, const Words& doubtful) {
    return pick(below(fault_odds_) == 0 ? doubtful : sound);
  }

  std::string characters() {
    std::string all;
    for (std::size_t left = below(4); left > 0; --left) {
      all +=
          pick({"word", " ", "é€𝄞", "&amp;", "&lt;&gt;", "&quot;&apos;", "&#65;", "&#xe9;&#x20AC;&#x1D11E;",
                "&#10;", "]x", "x>", "\n", "\r\n", "\t", "\x7F", "&#0000000000065;"},
               {"\r",     "&",          "&e;",      "&#0;", "&#xD800;", "&#xFFFE;", "&#X41;",
                "&#;",    "&#x110000;", "&#-1;",    "]]>",  "\x01",     "\xC3",     "\xED\xA0\x80",
                "\uFFFE", "\uFFFF",     "\xC0\xAF", "<",    "'",        "\""});
    }
    return all;
  }

  std::string text() {
    if (below(8) == 0) return "<![CDATA[<&]" + characters() + "]]]>";
    if (below(400) == 0) return std::string(PlainScanner::most_bytes - below(64), 'x');
    return below(20) == 0 ? "<!-- <a> -->" : characters();
  }

  std::string element(int depth) {
    const std::string name(pick({"a", "ab", "n:a-b.1", "_"}, {"é", "1a", "", "a b", "a/b", "?pi"}));
    const auto spaces = [&] { return std::string(pick({"", "", " ", "\n", "\r\n\t"}, {"\r", "/", "x"})); };
    std::string markup = "<" + name;
    for (std::size_t left = below(3); left > 0; --left) {
      const std::string quote(pick({"'", "\""}, {""}));
      markup += fmt::format("{}k{}", pick({" ", "\n"}, {""}), below(fault_odds_) == 0 ? 1 : left);
      markup += spaces() + "=" + spaces();
      markup.append(quote).append(characters()).append(quote);
    }
    markup += spaces();
    if (below(4) == 0) return markup + "/>";
    markup += ">" + text();
    for (std::size_t left = depth < 3 ? below(3) : 0; left > 0; --left) markup += element(depth + 1) + text();
    return markup + "</" + (below(4 * fault_odds_) == 0 ? name + "b" : name) + spaces() + ">";
  }

  std::mt19937 random_;
  std::size_t fault_odds_;
};

BOOST_AUTO_TEST_CASE(the_events_are_those_of_expat) {
  int whole = 0;
  for (unsigned seed = 0; seed < 6000; ++seed) {
    RandomDocument random(seed);
    const std::string document = random.make();
    const std::size_t piece = seed % 2 == 0 ? SIZE_MAX : 100 + random.below(300);
    const std::string expected = EventLog::of(document, piece, Parser::Shortcut::None);
    BOOST_TEST_INFO("seed " << seed);
    BOOST_REQUIRE_EQUAL(EventLog::of(document, piece, Parser::Shortcut::PlainRuns), expected);
    if (expected.ends_with(fmt::format("end at {}", document.size()))) ++whole;
  }
  BOOST_TEST(whole > 2000);
  BOOST_TEST(whole < 5000);
}

BOOST_AUTO_TEST_CASE(usual_records_are_plain) {
  const std::string record = "\r\n <r id='1' xmlns:n=\"urn:x\"><n:a>é &amp; b</n:a><b/><![CDATA[<p>]]></r>";
  const std::string records = record + record + "</all>";
  PlainScanner scanner;
  const PlainScanner::Run run = scanner.scan(records, true);
  BOOST_TEST(run.size == 2 * record.size());
  BOOST_TEST(run.lines == 2U);
}

}  // namespace
}  // namespace weir::xml
