// The vector code and the splitting agree with the slow parser, for every instruction set of this processor.
#include "plugins/csv/splitting.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "csv/encoder.hpp"
#include "support/every_target.hpp"

namespace weir::test {
namespace {

std::string listing(const std::vector<Entry>& entries) {
  std::string text;
  for (const auto& entry : entries) {
    text.append("\n  ")
        .append(std::to_string(entry.line))
        .append(entry.cells.empty() ? " bad " + quote(entry.bad_text) : "");
    for (const auto& cell : entry.cells) text.append(" ").append(cell ? quote(*cell) : "null");
  }
  return text.substr(0, 2000);
}

void check(const std::string& body, const Table& table, Splitting how, const std::vector<Entry>& expected) {
  const Found found = split_rows(body, table, how);
  if (found.passes_agree && found.entries == expected) return;
  BOOST_FAIL(quote(body, 2000) << " in blocks of " << how.block_bytes
                               << (found.passes_agree ? "" : ", unlike the first pass,") << " gives"
                               << listing(found.entries) << "\nin place of" << listing(expected));
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  char one_of(std::string_view these) { return these[below(these.size())]; }
  std::string any(const std::vector<std::string>& these) { return these[below(these.size())]; }

  std::string text(std::string_view alphabet, std::size_t size) {
    std::string made;
    while (made.size() < size) made += one_of(alphabet);
    return made;
  }

  Table table() {
    Table made{{any({",", ",", ";", "\t", "\t", "::", "~:~", "\u00A6"})}, 1 + below(4), below(2) == 0};
    if (below(4) == 0) made.dialect.quote = below(2) == 0 ? std::optional('\'') : std::nullopt;
    made.dialect.spaced = made.width > 1 && below(5) == 0;
    if (made.dialect.quote && below(4) == 0) made.dialect.escape = '\\';
    if (below(4) == 0) made.dialect.comment = any({"#", "##"});
    if (below(4) == 0) made.footer = 1 + below(3);
    return made;
  }

  /// Sound records, into which `faults` stray bytes then fall.
  std::string records(const Table& table, std::size_t count, std::size_t faults) {
    const std::string& delimiter = table.dialect.delimiter;
    std::string made;
    for (std::size_t i = 0; i < count * table.width; ++i) {
      if (i % table.width == 0 && !table.dialect.comment.empty() && below(4) == 0) made += "## \"x\n";
      made += field(table.dialect);
      if ((i + 1) % table.width == 0) {
        made += std::array{"\n", "\r\n", "\r"}[below(3)];
      } else {
        made.append(delimiter).append(table.dialect.spaced ? " " : "");
      }
    }
    if (below(2) == 0) made.pop_back();
    const std::string strays = {'"', '"', '\'', ' ', '\n', '\r', '\0', '\\', '#', delimiter.front()};
    for (; faults > 0; --faults) made.insert(below(made.size() + 1), 1, one_of(strays));
    return made;
  }

 private:
  std::string field(const csv::Dialect& dialect) {
    const std::size_t size = below(below(12) == 0 ? 150 : 6);
    if (!dialect.quote || below(2) == 0) return text("xyz1 \xC3\xA2", size);
    std::string made(1, *dialect.quote);
    for (const char c : text(
             std::string{'x', 'y', ' ', '\n', '\r', dialect.delimiter.front(), '\\', *dialect.quote}, size)) {
      if (c == dialect.quote || c == dialect.escape) made += dialect.escape.value_or(c);
      made += c;
    }
    return made + *dialect.quote;
  }

  std::mt19937 engine_;
};

BOOST_AUTO_TEST_CASE(the_slow_parser_reads_what_the_manual_says) {
  const std::vector<Entry> commas = {{2, {"a\n\"b", Cell()}}, {5, {"5\" nail", ""}}, {6, {}, "1,2,3"},
                                     {8, {}, "\"a\"b,c"},     {9, {}, "x,\"open"},   {10, {"y", " z"}}};
  BOOST_CHECK(parse_slowly("\"a\n\"\"b\",\r\n \r5\" nail,\"\"\n1,2,3\n,\n\"a\"b,c\nx,\"open\ny, z",
                           {{","}, 2}) == commas);
  BOOST_CHECK((parse_slowly("\"a\" b\t\"c\"", {{"\t"}, 2}) == std::vector<Entry>{{2, {"\"a\" b", "c"}}}));
  BOOST_CHECK((parse_slowly("\nx\n\n", {{","}, 1}) == std::vector<Entry>{{2, {Cell()}}, {3, {"x"}}}));

  const Table odd{{.delimiter = "::", .escape = '\\', .comment = "#"}, 2, false, 1};
  const std::vector<Entry> rows = {{2, {"a\"\\\\t", ":b"}}, {4, {"\\", "#"}}};
  BOOST_CHECK(parse_slowly("\"a\\\"\\\\\\t\":::b\n# \"\n\\::#\n\nTotal\n::\n", odd) == rows);
}

BOOST_AUTO_TEST_CASE(records_are_the_same_at_every_split_size) {
  unsigned seed = 0;
  on_every_target([&] {
    for (int round = 0; round < 30; ++round) {
      Dice dice(++seed);
      const Table table = dice.table();
      const std::string body = dice.records(table, 1 + dice.below(8), dice.below(3));
      const auto expected = parse_slowly(body, table);
      for (std::size_t size = 1; size <= body.size() + 16; ++size) check(body, table, {size}, expected);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_long_comment_above_a_footer_doesnt_let_it_through) {
  for (const bool keeps_empty_rows : {false, true}) {
    const Table table{{.delimiter = ",", .comment = "#"}, 1, keeps_empty_rows, 2};
    const std::string body = "x\n# " + std::string(40, 'c') + "\n\n\n\n\nTotal\n";
    for (std::size_t size = 1; size <= 8; ++size) check(body, table, {size}, parse_slowly(body, table));
  }
}

BOOST_AUTO_TEST_CASE(any_bytes_agree_in_samples_and_through_pipes) {
  unsigned seed = 0;
  on_every_target([&] {
    for (int round = 0; round < 2000; ++round) {
      Dice dice(++seed);
      const Table table = dice.table();
      std::string alphabet = {'x', 'x', '"', '\'', ' ', '\t', '\n', '\r', '\\', '#'};
      alphabet += table.dialect.delimiter;
      if (dice.below(2) == 0) alphabet += MemoryHost::pause;
      const std::string body = dice.text(alphabet, dice.below(dice.below(4) == 0 ? 200 : 20));
      const auto sample = dice.below(2) == 0 ? std::optional(1 + dice.below(5)) : std::nullopt;
      check(body, table, {1 + dice.below(body.size() + 16), 1, sample}, parse_slowly(body, table));
    }
  });
}

BOOST_AUTO_TEST_CASE(each_awkward_sequence_agrees_at_each_place_in_a_vector) {
  on_every_target([] {
    const Table table{{","}, 2};
    for (const char* awkward : {",b\r\nc,d", ",\"\"\"\"\r\n", ",\"b\r\n\"\"c\"\n", "\"b,\"c\"\n", ",\"b\"c\n",
                                ",\"b\" \n", ",\"\n", ",\r\r\n\n,\n"}) {
      for (std::size_t before = 1; before < 132; ++before) {
        const std::string body = std::string(before, 'a') + awkward + "e,f\n";
        check(body, table, {}, parse_slowly(body, table));
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(threads_agree_on_long_texts) {
  unsigned seed = 0;
  on_every_target([&] {
    for (const std::size_t faults : {0, 3, 300}) {
      Dice dice(++seed);
      const Table table = dice.table();
      const std::string body = dice.records(table, 2000, faults);
      const auto expected = parse_slowly(body, table);
      for (const std::size_t size : {std::size_t{100}, std::size_t{4096}, usual_block_bytes})
        check(body, table, {size, 4}, expected);
    }
  });
}

BOOST_AUTO_TEST_CASE(the_slow_parser_reads_back_what_is_written) {
  unsigned seed = 0;
  on_every_target([&] {
    csv::Encoder encoder;
    for (int round = 0; round < 50; ++round) {
      Dice dice(++seed);
      const Table table{{dice.any({",", ";", "\t", "x", ";;", "x;x"})}, 1 + dice.below(4), true};
      std::vector<Entry> rows(1 + dice.below(100));
      Chunk chunk{rows.size(), {}};
      csv::LineFormat format{table.dialect};
      for (std::size_t column = 0; column < table.width; ++column) {
        Builder builder(Kind::Text);
        for (auto& row : rows) {
          std::string text(dice.below(3) == 0 ? dice.below(140) : 0, 'a');
          text.insert(dice.below(text.size() + 1), dice.text("x ,;\t\"\r\n", dice.below(3)));
          row.cells.push_back(dice.below(8) == 0 ? Cell() : text);
          if (row.cells.back()) {
            builder.append<Text>(text);
          } else {
            builder.append_null();
          }
        }
        chunk.columns.push_back(builder.finish());
        format.fields.push_back({column, {}});
      }
      const Column lines = encoder.encode(chunk, format);
      std::string body;
      for (std::size_t row = 0; row < lines.size(); ++row) body += lines.get<Binary>(row);
      auto read = parse_slowly(body, table);
      for (auto& entry : read) entry.line = 0;
      BOOST_REQUIRE_MESSAGE(read == rows, "seed " << seed);
    }
  });
}

}  // namespace
}  // namespace weir::test
