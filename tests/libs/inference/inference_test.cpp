#include <boost/test/unit_test.hpp>
#include <ctime>
#include <random>
#include <set>

#include "libs/inference/promises.hpp"

namespace weir::test {
namespace {

/// In a pattern, 9 is any digit, 1 is 1 or 2, and * is a run of digits.
std::string value_like(std::string_view pattern, std::mt19937& dice) {
  std::string value;
  for (const char c : pattern) {
    if (c == '1') {
      value += static_cast<char>('1' + dice() % 2);
    } else if (c == '9' || c == '*') {
      for (auto count = c == '*' ? dice() % 20 : 1; count > 0; --count)
        value += static_cast<char>('0' + dice() % 10);
    } else {
      value += c;
    }
  }
  return value;
}

BOOST_AUTO_TEST_CASE(random_columns_keep_their_values) {
  const std::vector<std::string_view> patterns = {"9",
                                                  "-19",
                                                  "1*",
                                                  "19.99",
                                                  "-0.9",
                                                  "1.999",
                                                  "1*.9*",
                                                  "1.9e-19",
                                                  "19E9",
                                                  "19,9",
                                                  "1,999",
                                                  "1.999,99",
                                                  "1,999.9",
                                                  "1 999",
                                                  "1'999.99",
                                                  "+1",
                                                  " 19 ",
                                                  "",
                                                  " ",
                                                  "n/a",
                                                  "True",
                                                  "2099-01-19",
                                                  "2099/1/1",
                                                  "19.01.2099",
                                                  "01/19/2099",
                                                  "19-01-2099",
                                                  "2099-01-19 09:19:09",
                                                  "2099-01-19T19:09:19.9*Z",
                                                  "1/1/2099 9:19"};
  const std::vector<Type> types = {Kind::Int, Kind::Float, Type::decimal(9, 2), Kind::Date, Kind::Timestamp};
  std::set<Kind> inferred;
  for (unsigned seed = 0; seed < 20'000; ++seed) {
    std::mt19937 dice(seed);
    const std::array two = {patterns[dice() % patterns.size()], patterns[dice() % patterns.size()]};
    std::vector<std::string> values(1 + dice() % 5);
    for (auto& value : values) value = value_like(two[dice() % 4 / 3], dice);
    Spelling spelling;
    if (dice() % 4 == 0) spelling.decimal = ".,"[dice() % 2];
    if (spelling.decimal != 0 && dice() % 2 == 0) spelling.thousands = spelling.decimal == '.' ? ',' : '.';
    if (dice() % 8 == 0) spelling.date_format.emplace(dice() % 2 == 0 ? "%d/%m/%Y" : "%Y-%d-%m");
    const auto declared = dice() % 4 == 0 ? std::optional(types[dice() % types.size()]) : std::nullopt;
    const std::string broken = broken_promise(values, spelling, {0, dice() % 2 == 0}, declared);
    BOOST_REQUIRE_MESSAGE(broken.empty(), "seed " << seed << ": " << broken);

    TextProfile profile(spelling);
    profile.add(values.front(), {}, 1);
    inferred.insert(judge(profile, false).type.kind());
  }
  BOOST_TEST(inferred.size() == 8);  // So the promises were not kept by making everything text.
}

BOOST_AUTO_TEST_CASE(a_date_format_reads_what_strftime_writes) {
  std::mt19937 dice(1);
  for (const char* pattern : {"%F %T", "%d/%m/%Y %H:%M:%S", "%Y%m%d%H%M%S", "%A, %e %B %Y, %r",
                              "%a %b %-d %T %Y", "%D %l:%M:%S %p", "%Y-%j %R:%S %%", "%FT%T%z"}) {
    const DateFormat format(pattern);
    for (int round = 0; round < 500; ++round) {
      const auto seconds = static_cast<std::time_t>(dice() % 3'000'000'000);
      std::tm parts{};
      gmtime_r(&seconds, &parts);
      std::array<char, 80> text{};
      std::strftime(text.data(), text.size(), pattern, &parts);
      const auto moment = format.parse(text.data());
      BOOST_REQUIRE_MESSAGE(moment && moment->micros == seconds * 1'000'000, text.data()
                                                                                 << " by " << pattern);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_date_format_refuses_what_is_no_moment) {
  for (const auto& [pattern, text] :
       std::vector<std::pair<const char*, const char*>>{{"%d/%m/%Y", "29/02/2025"},
                                                        {"%d/%m/%Y", "1/13/2025"},
                                                        {"%d/%m/%Y", "1/1/25"},
                                                        {"%d/%m/%Y", "1/1/2025x"},
                                                        {"%Y-%j", "2025-366"},
                                                        {"%a %F", "Mon 2025-03-04"},
                                                        {"%Y%m%d", "2025111"},
                                                        {"%F %R", "2025-01-01 24:00"},
                                                        {"%F %T.%f", "2025-01-01 00:00:00.1234567"}}) {
    BOOST_TEST(!DateFormat(pattern).parse(text), text);
  }
  for (const char* pattern : {"", "%", "%F%-", "%F %Q", "%d/%m", "%Y-%m", "%F %I:%M", "%Y-%j-%d"})
    BOOST_CHECK_THROW(DateFormat{pattern}, Error);
}

BOOST_AUTO_TEST_CASE(thousands_marks_must_stand_between_groups) {
  BOOST_TEST(without_marks("-1.234.567,5", {',', '.'}).value() == "-1234567.5");
  BOOST_TEST(without_marks("1\u2019234.5", {'.', '\''}).value() == "1234.5");
  for (const char* text : {"1,23", "1,2345", "1234,567", ",123", "0,123", "1,,234", "1,234,"})
    BOOST_TEST(!without_marks(text, {'.', ','}), text);
}

}  // namespace
}  // namespace weir::test
