#include <boost/test/unit_test.hpp>

#include "support/sample_table.hpp"

namespace {

using namespace weir;
using Cases = std::initializer_list<std::pair<const char*, const char*>>;

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

struct Language : test::SampleTable {
  /// The four rows' outcomes, or the one that they share; or the mistake.
  std::string result_of(const std::string& text) const {
    try {
      auto expression = bind(text);
      const auto rows = test::outcomes(expression, chunk);
      if (std::count(rows.begin(), rows.end(), rows[0]) == 4) return rows[0];
      return rows[0] + " " + rows[1] + " " + rows[2] + " " + rows[3];
    } catch (const Error& error) {
      return (error.fault == Fault::Mistake ? "mistake: " : "other: ") + error.message + "\n" + error.hint;
    }
  }

  void gives(Cases cases) const {
    for (const auto& [text, wanted] : cases)
      BOOST_TEST(result_of(text) == wanted, text << " gives " << result_of(text));
  }

  void refuses(const std::string& text, std::string_view says) const {
    const std::string result = result_of(text);
    BOOST_TEST((result.starts_with("mistake: ") && result.find(says) != std::string::npos),
               text << " gives " << result);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(language, Language)

BOOST_AUTO_TEST_CASE(decimals_are_exact_and_overflow_is_a_bad_row) {
  gives({{"price * 3", "59.97 0.30 null -7.50"},
         {"price + 0.005", "19.995 0.105 null -2.495"},
         {"typeof(n * price)", "\"decimal(37,2)\""},
         {"typeof(coalesce(price, 0))", "\"decimal(18,2)\""},
         {"price % 2", "1.99 0.10 null -0.50"},
         {"0.3 / 0.1 = 3", "true"},
         {"7 / 2", "3.5"},
         {"n - 1", "-1 1 null BAD"},
         {"-n", "0 -2 null BAD"},
         {"abs(n)", "0 2 null BAD"},
         {"n % -1", "0 0 null 0"},
         {"5 % n", "BAD 1 null 5"},
         {"n = -9223372036854775808", "false false null true"},
         {"99999999999999999999999999999999999999 + 1", "BAD"},
         {"9999999999999999999999 * 9999999999999999999999", "BAD"},
         {"1e308 * 10", "BAD"},
         {"x / 0", "BAD BAD null BAD"},
         {"sqrt(-1)", "BAD"}});
}

BOOST_AUTO_TEST_CASE(rounding_goes_by_the_digits_that_are_shown) {
  gives({{"round(price, 1)", "20.0 0.1 null -2.5"},
         {"round(price)", "20 0 null -3"},
         {"round(price, n)", "20.00 0.10 null 0.00"},
         {"round(2.675e0, 2)", "2.68"},
         {"floor(0.29e0, 2)", "0.29"},
         {"ceil(-0.15e0, 1)", "-0.1"},
         {"round(1250, -2)", "1300"},
         {"round(9223372036854775807, -1)", "BAD"},
         {"ceil(1.7e308, -308)", "BAD"},
         {"cast(price as int)", "BAD BAD null BAD"},
         {"cast(round(x, 2) as decimal(5,2))", "0.10 2.50 null BAD"}});
}

BOOST_AUTO_TEST_CASE(mixed_numbers_compare_exactly) {
  gives({{"9007199254740993 > 9007199254740992e0", "true"},
         {"9223372036854775807 < 9.223372036854775808e18", "true"},
         {"x = 0.1", "true false null false"},
         {"x < 0.10000000000000000001", "true false null false"},
         {"x > price", "false true null true"},
         {"x = x", "true true null true"},
         {"n < 2.001", "true true null true"},
         {"price >= 0.100", "true true null false"},
         {"99999999999999999999999999999999999999 > 0.00001", "true"},
         {"n in (1, 2.0, 3, 4, 5.5)", "false true null false"},
         {"name in ('a', 'b', 'c', 'd', 'Åsa', null)", "true null null null"}});
}

BOOST_AUTO_TEST_CASE(a_branch_that_is_not_taken_cannot_fail) {
  gives({{"case when n > 0 then 5 % n else -1 end", "-1 1 -1 -1"},
         {"n <> 0 and 4 / n = 2", "false true null false"},
         {"n = 0 or 4 / n = 2", "true true null false"},
         {"4 / n = 2 or n = 0", "BAD true null false"},
         {"coalesce(n, 1 % 0)", "0 2 BAD -9223372036854775808"},
         {"coalesce(1 % n, 7)", "BAD 1 7 1"},
         {"if(name = '12', cast(name as int))", "null 12 null null"},
         {"if(false, repeat('x', 1000000000000))", "null"},
         {"try_cast(name as int)", "null 12 null null"}});
}

BOOST_AUTO_TEST_CASE(constant_text_and_nulls_take_the_type_that_they_meet) {
  gives({{"day >= '2025-01-01'", "false true null false"},
         {"day < '2025-03-04 00:00:01'", "true true null true"},
         {"at = day", "true false null false"},
         {"n > '1.5'", "false true null false"},
         {"coalesce(day, '2000-01-01') = '2000-01-01'", "false false true false"},
         {"blank > 5 or blank = 'a' or year(blank) + blank = length(blank.a[1])", "null"},
         {"ok is not true", "false true true false"},
         {"n is distinct from 2", "true false true true"}});
}

BOOST_AUTO_TEST_CASE(times) {
  gives({{"day + 1", R"("2024-02-01" "2025-03-05" null "1970-01-01")"},
         {"day - date '2024-01-01'", "30 428 null -19724"},
         {"day + interval '1 month'", R"("2024-02-29" "2025-04-04" null "1970-01-31")"},
         {"date '2025-01-01' - interval 90 minutes", R"("2024-12-31 22:30:00")"},
         {"date_trunc('week', day)", R"("2024-01-29" "2025-03-03" null "1969-12-29")"},
         {"extract(dow from at)", "3 2 null 3"},
         {"epoch(at)", "1706659200 1741091696 null -1"},
         {"strftime('2021-01-03 00:05:00', '%G-W%V-%u %j %I%p')", R"("2020-W53-7 003 12AM")"},
         {"to_timestamp(-0.5)", R"("1969-12-31T23:59:59.5Z")"},
         {"current_date", R"("2025-03-04")"},
         {"date_add('year', 9223372036854775807, '2025-01-01')", "BAD"},
         {"make_date(2025, 2, 29)", "BAD"}});
}

BOOST_AUTO_TEST_CASE(structs_lists_and_json) {
  gives({{"Customer.Country", R"("SE" null null null)"},
         {"tags[-1]", R"("b" null null null)"},
         {"items[1].sku", R"("a" null null null)"},
         {"items.n", "[2,3] [null] null []"},
         {"list_sum(items.n)", "5 0 null 0"},
         {"'a' in tags", "true false null false"},
         {"odd.name", "1 2 3 4"},
         {"extra.a.b[2]", R"("two" null null null)"},
         {"extra ->> '$.a.b[1]'", R"("two" null null null)"},
         {"extra -> 0", "null 7 null null"},
         {R"('{"\u0061": 1, "a": 12345678901234567890.10}' ->> 'a')", R"("12345678901234567890.10")"},
         {R"('{"a b": {"": [4, 5]}}' -> '$."a b".""[-1]')", "5"},
         {R"(cast('{"~/": 6}' as json)."~/")", "6"},
         {"[json_array_length('1'), length(json_keys('1')), list_max([null, null]), sign('NaN'::float)]",
          "[null,null,null,null]"},
         {"'{' -> 'a'", "BAD"},
         {"[n, 0.5][2]", "0.5"},
         {"'[1, 2]'::list<int> = [1, 2]", "true"}});
}

BOOST_AUTO_TEST_CASE(patterns) {
  gives({{"name like '_sa'", "true false null false"},
         {"name like 'å%'", "false false null false"},
         {"name ilike 'å%'", "true false null false"},
         {"'a.c' like 'a.c%' and 'abc' not like 'a.c' and 'a%' like '%!%' escape '!'", "true"},
         {"regexp_replace('añb', 'x*', '-')", R"("-a-ñ-b-")"},
         {"substring('añb@c' from 2 for position('@' in 'ab@'))", R"("ñb@")"},
         {"regexp_extract('b', '(a)?b', 1)", "null"},
         {"regexp_extract('', 'x*')", R"("")"},
         {"regexp_split('añb', '')", R"(["a","ñ","b"])"},
         {"'a' regexp concat(name, '(')", "BAD"},
         {"lpad('a', 100000000)", "BAD"}});
}

BOOST_AUTO_TEST_CASE(a_mistake_points_at_its_place) {
  refuses("name = 'Å' and\n\t'Å' = nmae", "   'Å' = nmae\n         ^\ndid you mean \"name\"?");
  for (const auto& [text, says] : Cases{{"uper(name)", "did you mean \"upper\"?"},
                                        {"upper(n)", "takes text for \"text\", not int"},
                                        {"substr(name)", "too few"},
                                        {"sum(n)", "\"aggregate\" transform"},
                                        {"name > 5", "text can't be compared with int"},
                                        {"name = \"paid\"", "single quotes"},
                                        {"day > '2025-02-30'", "is not a date"},
                                        {"customer.contry", "did you mean \"country\"?"},
                                        {"tags[0]", "the first is [1]"},
                                        {"n and ok", "must be true or false"},
                                        {"if(ok, n, name)", "int and text"},
                                        {"extra -> '$.a[1'", "is not a JSON path"},
                                        {"extra -> '$.*'", "is not a JSON path"},
                                        {"extra = 'a'", "json can't be compared"},
                                        {"name regexp '('", "not a regular expression"},
                                        {"date_trunc('mnth', day)", "did you mean \"month\"?"},
                                        {"strptime(name, '%Q')", "%Q"},
                                        {"cast(day as int)", "date can't be cast to int"},
                                        {"n > :least", "no parameter \"least\""},
                                        {"ok && ok", "write \"and\""},
                                        {"'open", "never closed"},
                                        {"(n", "expected \")\""},
                                        {"", "expected a value"}}) {
    refuses(text, says);
  }
}

BOOST_AUTO_TEST_CASE(size_is_limited_where_it_costs_stack) {
  refuses(repeated("(", 100'000), "deeper than 200");
  refuses(repeated("not ", 100'000), "deeper than 200");
  refuses(repeated("n + ", 100'000) + "n", "more than 1000");
  BOOST_TEST(result_of(repeated("odd.name + ", 899) + "odd.name") == "900 1800 2700 3600");
  BOOST_TEST(result_of(repeated("n = 7 or ", 5000) + "n = 2") == "false true null false");
  // Each level uses its operand twice, and must evaluate it once.
  BOOST_TEST(result_of(repeated("nullif(", 100) + "odd.name" + repeated(", 2)", 100)) == "1 null 3 4");
}

BOOST_AUTO_TEST_CASE(only_the_fields_that_are_read_are_needed) {
  Needs needs = needs_of(schema, Use::None);
  bind("customer.country || items[1].sku").raise(needs, Use::Used);
  const auto uses = [](const Need& need) { return std::vector{need.children[0].use, need.children[1].use}; };
  BOOST_TEST((uses(needs[field_index(schema, "customer")]) == std::vector{Use::None, Use::Used}));
  BOOST_TEST((uses(needs[field_index(schema, "items")].children[0]) == std::vector{Use::Used, Use::None}));
  BOOST_TEST((needs[field_index(schema, "name")].use == Use::None));
}

BOOST_AUTO_TEST_SUITE_END()
