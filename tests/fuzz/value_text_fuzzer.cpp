// Numbers, dates and times: the lines of the input are the values of a column, and the first may be a date
// format.
#include "libs/inference/promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  if (size < 2 || size > 300) return 0;
  std::vector<std::string> values(1);
  for (const char c : std::string_view(reinterpret_cast<const char*>(data) + 2, size - 2)) {
    if (c == '\n') {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }

  Spelling spelling;
  constexpr std::array<NumberMarks, 8> marks = {
      {{0, 0}, {0, 0}, {'.', 0}, {',', 0}, {'.', ','}, {',', '.'}, {0, ' '}, {0, '_'}}};
  spelling.decimal = marks[data[0] % 8].decimal;
  spelling.thousands = marks[data[0] % 8].thousands;
  const std::array<std::string, 4> formats = {"%d/%m/%Y", "%Y%m%d", "%e %b %y %I:%M:%S.%f %p%z",
                                              values.front()};
  try {
    if (const unsigned format = data[0] / 8 % 8; format < formats.size())
      spelling.date_format.emplace(formats[format]);
  } catch (const Error&) {
    return 0;
  }
  if (spelling.date_format && spelling.date_format->pattern() == values.front()) values.erase(values.begin());
  // Some vector code starts only when a batch has enough for it.
  for (std::size_t i = 0; data[1] >= 128 && i < values.size() && values.size() < 20; ++i)
    values.push_back(values[i]);

  const std::array<Type, 8> types = {Kind::Int,  Kind::Float, Type::decimal(9, 2), Type::decimal(38, 10),
                                     Kind::Bool, Kind::Date,  Kind::Timestamp,     Kind::TimestampTz};
  const auto declared = data[1] % 16 < 8 ? std::optional(types[data[1] % 8]) : std::nullopt;
  const std::string broken = test::broken_promise(values, spelling, {0, data[0] >= 128}, declared);
  if (!broken.empty()) throw std::logic_error(broken);
  return 0;
}
