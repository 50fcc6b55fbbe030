// Functions that read values as people write them, and that hide them.
#include <fmt/core.h>

#include <random>

#include "expressions/functions/families.hpp"
#include "expressions/functions/system_libraries.hpp"
#include "expressions/functions/written_number.hpp"
#include "text/date_format.hpp"
#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::expressions {
namespace {

struct TimePattern : DateFormat {
  explicit TimePattern(std::string_view text) : DateFormat(std::string(text)) {}
};

Moment moment_by_format(Arguments& in) {
  const auto moment = in.compiled<TimePattern>(in.text(1)).parse(in.text(0));
  if (!moment) throw bad_row(fmt::format("{} is not spelt as {}", quote(in.text(0)), quote(in.text(1))));
  return *moment;
}

void date_by_format(Arguments& in, Builder& out) {
  const Moment moment = moment_by_format(in);
  if (moment.kind == Kind::TimestampTz || moment.micros % micros_per_day != 0)
    throw bad_row(quote(in.text(0)) + " has a time or a zone, which a date would lose")
        .with_hint("use date(parse_timestamp(...))");
  out.append<Date>(static_cast<std::int32_t>(moment.micros / micros_per_day));
}

void timestamp_by_format(Arguments& in, Builder& out) {
  const Moment moment = moment_by_format(in);
  if ((moment.kind == Kind::TimestampTz) != (out.type().kind() == Kind::TimestampTz))
    throw bad_row(quote(in.text(0)) + " and its format must both have a zone, or neither")
        .with_hint("%z counts only in a constant format");
  out.append<Timestamp>(moment.micros);
}

void prepare_timestamp(Call& call) {
  check_constant<TimePattern, 1>(call);
  const std::string_view format = call.known<Text>(1).value_or("");
  for (auto at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 2)) {
    if (format.substr(at + 1).starts_with('z')) call.result = Kind::TimestampTz;
  }
}

char decimal_mark_in(std::string_view text) {
  if (text != "." && text != ",") throw bad_row("a decimal mark is '.' or ',', not " + quote(text));
  return text.front();
}

void read_written_number(Arguments& in, Builder& out) {
  const char mark = decimal_mark_in(in.get<Text>(2, "."));
  const std::optional<std::string> plain = plain_number_in(in.text(0), mark);
  if (!plain)
    throw bad_row(fmt::format("{} is not a number with the decimal mark '{}'", quote(in.text(0)), mark));
  const Type& type = out.type();
  const auto append = [&]<class T>(T /*type*/, const auto& value) {
    if (!value)
      throw bad_row(fmt::format("{} doesn't fit {} without rounding", quote(in.text(0)), type.to_string()));
    out.append<T>(*value);
  };
  if (type.kind() == Kind::Int) append(Int(), parse_int(*plain));
  if (type.kind() == Kind::Float) append(Float(), parse_float(*plain));
  if (type.kind() == Kind::Decimal) append(Decimal(), parse_decimal(*plain, type.precision(), type.scale()));
}

void prepare_written_number(Call& call) {
  const auto name = call.known<Text>(1);
  if (name) call.result = Type::parse(*name);
  const Kind kind = call.result.kind();
  if (!name || (kind != Kind::Int && kind != Kind::Float && kind != Kind::Decimal))
    throw mistake("parse_number() takes a constant type, such as 'int', 'float' or 'decimal(18,2)'");
  if (const auto mark = call.known<Text>(2)) decimal_mark_in(*mark);
}

class TryNode : public Node {
 public:
  explicit TryNode(const NodePtr& value) : Node(value->type(), {value}) {}

  Column evaluate(const Frame& frame) override {
    std::vector<Failure> failures;
    Column values = argument(0, {frame.chunk, frame.rows, frame.live, failures, frame.held});
    if (failures.empty()) return values;
    Mask failed(frame.rows, false);
    for (const Failure& each : failures) failed.set(each.row);
    return frame.spread(values).with_nulls([&](std::size_t row) { return failed[row]; });
  }
};

/// It has no argument, and yet is no constant.
class UuidNode : public Node {
 public:
  UuidNode() : Node(Kind::Text, {}) {}

  Column evaluate(const Frame& frame) override {
    Builder out(Kind::Text);
    for (std::size_t row = 0; row < frame.rows; ++row) {
      // Version 4 fixes four bits of the third group, and two of the fourth.
      const std::uint32_t second = random_();
      const std::uint32_t third = random_();
      out.append<Text>(fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random_(), second >> 16U,
                                   second & 0xFFFU, 0x8000U | third >> 18U, third & 0xFFFFU, random_()));
    }
    return out.finish();
  }

 private:
  std::random_device random_;
};

void append_hex(Builder& out, std::string_view digest) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const unsigned char byte : digest) {
    out.bytes().push(digits[byte >> 4U]);
    out.bytes().push(digits[byte & 15U]);
  }
  out.end_bytes();
}

constexpr auto cleaning_family = std::to_array<Function>({
    {"parse_date(text: text, format: text) -> date", "A date, by a format as `date_format` takes.",
     "parse_date('4 Mar 2025', '%e %b %Y')", R"("2025-03-04")", date_by_format,
     check_constant<TimePattern, 1>},
    {"parse_timestamp(text: text, format: text) -> timestamp",
     "The same for a time. With `%z` it is a `timestamptz`.",
     "parse_timestamp('4/3/2025 9:30 +0100', '%d/%m/%Y %H:%M %z')", R"("2025-03-04T08:30:00Z")",
     timestamp_by_format, prepare_timestamp},
    {"parse_number(text: text, type: text, decimal_mark?: text) -> number",
     "The number in `$1,234.50`, `(12.00)`, `12-` or `1 234,50 €`, as that type. Nothing is rounded, and "
     "digits are grouped "
     "in threes or as in India.",
     "parse_number('($1,234.50)', 'decimal(18,2)')", "-1234.50", read_written_number, prepare_written_number},
    {"to_utc(time: timestamp, zone: text) -> timestamptz",
     "The instant at which a zone's clocks show this. A time that they skip or repeat is a bad row.",
     "to_utc('2025-07-01 12:00:00', 'Europe/Berlin')", R"("2025-07-01T10:00:00Z")",
     [](Arguments& in, Builder& out) {
       out.append<Timestamp>(in.compiled<NamedZone>(in.text(1)).instant_of(in.get<Timestamp>(0)));
     },
     check_constant<NamedZone, 1>},
    {"at_zone(time: timestamptz, zone: text) -> timestamp", "What a zone's clocks show at an instant.",
     "at_zone('2025-07-01T10:00:00Z', 'Europe/Berlin')", R"("2025-07-01 12:00:00")",
     [](Arguments& in, Builder& out) {
       out.append<Timestamp>(in.compiled<NamedZone>(in.text(1)).shown_at(in.get<Timestamp>(0)));
     },
     check_constant<NamedZone, 1>},
    {"try(value: any) -> any", "Null where the value would make a bad row.", "try(1 / 0)", "null", nullptr,
     [](Call& call) { call.instead = folded(std::make_shared<TryNode>(call.args.front())); }},
    {"md5(value: text|binary) -> text", "Its MD5, in hex.", "md5('')",
     R"("d41d8cd98f00b204e9800998ecf8427e")",
     [](Arguments& in, Builder& out) { append_hex(out, md5_of(in.text(0))); }},
    {"sha256(value: text|binary) -> text", "Its SHA-256, in hex.", "left(sha256('abc'), 8)", R"("ba7816bf")",
     [](Arguments& in, Builder& out) { append_hex(out, sha256_of(in.text(0))); }},
    {"hmac_sha256(key: text|binary, value: text|binary) -> text",
     "A hash that nobody can guess values against without the key, in hex.", "left(hmac_sha256('', ''), 8)",
     R"("b613679a")",
     [](Arguments& in, Builder& out) { append_hex(out, hmac_sha256_of(in.text(0), in.text(1))); }},
    {"uuid() -> text", "A random UUID, another in each row and each run.", "length(uuid())", "36", nullptr,
     [](Call& call) { call.instead = std::make_shared<UuidNode>(); }},
});

}  // namespace

constinit const Family cleaning_functions{"Cleaning and hashing", cleaning_family};

}  // namespace weir::expressions
