// MariaDB keeps JSON as it is written, so these hold what MySQL does. test_values.py asks a real server.
#include "mysql/json_numbers.hpp"

#include <boost/test/unit_test.hpp>

namespace {

using weir::my::JsonNumbers;

std::string_view at_risk(std::string_view json, JsonNumbers kept) {
  return weir::my::first_number_at_risk(json, kept).value_or("none");
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_server_keeps_short_numbers_and_whole_ones_of_64_bits) {
  for (const char* number : {"0", "-0.0", "0e99", "1.50", "-179.1234567890123", "1e22", "1.5E-21",
                             "0.9007199254740992", "18446744073709551615", "-9223372036854775808"}) {
    BOOST_TEST(at_risk(number, JsonNumbers::RoughDouble) == "none");
    BOOST_TEST(at_risk(number, JsonNumbers::NearestDouble) == "none");
  }
}

BOOST_AUTO_TEST_CASE(a_rough_parser_may_miss_what_has_many_digits_or_a_far_exponent) {
  for (const char* number : {"0.9452706955539223", "0.38120423768821243", "1.73e291", "1.5e-22", "1e23"}) {
    BOOST_TEST(at_risk(number, JsonNumbers::RoughDouble) == number);
    BOOST_TEST(at_risk(number, JsonNumbers::NearestDouble) == "none");
  }
}

BOOST_AUTO_TEST_CASE(only_text_keeps_what_no_double_shows) {
  for (const char* number :
       {"0.10000000000000001", "18446744073709551617", "-9223372036854775809", "1e400"}) {
    BOOST_TEST(at_risk(number, JsonNumbers::NearestDouble) == number);
    BOOST_TEST(at_risk(number, JsonNumbers::AsWritten) == "none");
  }
}

BOOST_AUTO_TEST_CASE(digits_in_a_string_are_no_number) {
  BOOST_TEST(at_risk(R"({"1e400":"\"1e401\\","b":[1,true,-1e402,1e403]})", JsonNumbers::NearestDouble) ==
             "-1e402");
}
