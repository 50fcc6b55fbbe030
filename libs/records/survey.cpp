#include "records/survey.hpp"

#include <limits>

#include "json/json_parser.hpp"

namespace weir::json {
namespace {

/// Whether a whole number would be written with the same digits after it has been a float.
bool survives_as_float(const Numeral& number) {
  constexpr std::uint64_t every_whole = std::uint64_t{1} << std::numeric_limits<double>::digits;
  if (number.whole.size() == short_float_digits + 1 && number.digits <= every_whole) return true;
  return number.whole.find_last_not_of('0') < short_float_digits && to_float(number);
}

/// Right for any number.
[[gnu::noinline]] Numbers facts_of(std::string_view token) {
  const Numeral number = *parse_numeral(token);
  const auto at_least_none = [](std::int64_t count) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, max_precision + 1));
  };
  // The point stands this many digits after the first that is not zero.
  std::int64_t point = std::ssize(number.whole) + number.exponent;
  if (number.whole == "0") {
    const std::size_t zeros = number.fraction.find_first_not_of('0');
    point = zeros == std::string_view::npos ? 0 : number.exponent - static_cast<std::int64_t>(zeros);
  }
  const bool fractional = number.has_point || number.has_exponent;
  return {.fractional = fractional,
          .beyond_int = !fractional && !parse_int(token),
          .beyond_float = fractional ? !to_float(number) : !survives_as_float(number),
          .whole_digits = at_least_none(point),
          .scale = at_least_none(std::ssize(number.fraction) - number.exponent)};
}

class Surveyor {
 public:
  Surveyor(Appearance start, const std::unordered_set<std::string>& declared)
      : next_key_(start), place_{start.file}, declared_(declared) {}

  /// The quick way, which is spoilt by any record that needs care. Then it gives nothing.
  std::optional<Survey> hopefully(std::span<const Record> records) && {
    try {
      for (const auto& record : records) {
        place_.position = record.position;
        if (!record.fault) add_record(record.text);
      }
      return std::move(survey_);
    } catch (const MalformedJson&) {
      return std::nullopt;
    } catch (const NeedsCare&) {
      return std::nullopt;
    }
  }

  /// Learns from a record only once it is tidied.
  Survey carefully(std::span<const Record> records) && {
    for (const auto& record : records) {
      place_.position = record.position;
      try {
        if (!record.fault) add_record(parser_.tidy(record.text));
        if (parser_.repeated_key && !survey_.repeated)
          survey_.repeated = {*parser_.repeated_key, record.position};
      } catch (const MalformedJson&) {
        survey_.well_formed = false;
        parser_.repeated_key.reset();
      } catch (const NeedsCare&) {
        break;
      }
    }
    return std::move(survey_);
  }

 private:
  /// A key is repeated, or there are too many.
  struct NeedsCare {};

  void add_record(std::string_view text) {
    Shape& root = survey_.shape;
    parser_.parse(text, [&](JsonValue record) {
      if (record.first() == '{') {
        add_object(root, record);
      } else {
        std::size_t index = root.keys.find(value_column);
        if (index == JsonKeys::none) index = add_key(root, value_column);
        add(root.members[index], record);
      }
    });
  }

  [[gnu::always_inline]] void add(Shape& shape, JsonValue value) {
    const char first = value.first();
    if (first == '"') {
      shape.see(Shape::Strings, place_);
      parser_.string(value);
    } else if (first < '[') {  // A digit, a minus, or the capital of NaN or Infinity.
      add_number(shape, value);
    } else {
      add_other(shape, value);
    }
  }

  [[gnu::always_inline]] void add_number(Shape& shape, JsonValue value) {
    shape.see(Shape::Numerals, place_);
    Numbers& numbers = shape.numbers;
    Numeral number;
    if (!parse_json_number(value.token(), number)) [[unlikely]] {
      if (!is_non_finite(value.token())) throw MalformedJson();
      numbers.non_finite = true;
      return;
    }
    if (!is_short(number)) {
      numbers.merge(facts_of(value.token()));
      if (!number.has_exponent)
        numbers.see_scale(std::min<std::size_t>(number.fraction.size(), 63), value.token().back());
      return;
    }
    numbers.see_scale(number.fraction.size(), value.token().back());
    numbers.fractional |= number.has_point;
    numbers.whole_digits = std::max(numbers.whole_digits, number.whole == "0" ? 0 : number.whole.size());
    numbers.scale = std::max(numbers.scale, number.fraction.size());
  }

  [[gnu::always_inline]] void add_other(Shape& shape, JsonValue value) {
    const char first = value.first();
    if (!value.nests()) {
      value.check_word();
      if (first != 'n') shape.see(Shape::Bools, place_);
    } else if (shape.declared || value.depth >= max_typed_depth) {
      shape.see(Shape::Shapeless, place_);
      parser_.check(value);
    } else if (first == '{') {
      add_object(shape, value);
    } else {
      add_array(shape, value);
    }
  }

  [[gnu::noinline]] void add_array(Shape& shape, JsonValue array) {
    shape.see(Shape::Arrays, place_);
    if (!shape.element) shape.element = std::make_unique<Shape>();
    parser_.each_element(array, [&](JsonValue element) { add(*shape.element, element); });
  }

  [[gnu::noinline]] void add_object(Shape& shape, JsonValue object) {
    shape.see(Shape::Objects, place_);
    const std::size_t number = ++shape.objects;
    std::size_t index = JsonKeys::none;
    parser_.each_member(object, [&](std::string_view key, JsonValue value) {
      index = shape.keys.find(key, index);
      if (index == JsonKeys::none) index = add_key(shape, key);
      Shape& member = shape.members[index];
      if (member.last_object == number) throw NeedsCare();
      member.last_object = number;
      ++member.mentions;
      add(member, value);
    });
  }

  [[gnu::noinline]] std::size_t add_key(Shape& shape, std::string_view key) {
    if (next_key_.rank > max_keys) throw NeedsCare();
    Shape& member = shape.members.emplace_back();
    member.first = next_key_;
    member.declared = &shape == &survey_.shape && declared_.contains(std::string(key));
    ++next_key_.rank;
    return shape.keys.add(key);
  }

  JsonParser parser_{NonFinite::Taken};
  Survey survey_;
  Appearance next_key_;
  RecordPlace place_;
  const std::unordered_set<std::string>& declared_;
};

}  // namespace

Survey survey(std::span<const Record> records, Appearance start,
              const std::unordered_set<std::string>& declared) {
  if (auto quick = Surveyor(start, declared).hopefully(records)) return std::move(*quick);
  return Surveyor(start, declared).carefully(records);
}

}  // namespace weir::json
