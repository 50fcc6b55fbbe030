#include "records/shape.hpp"

#include <numeric>

namespace weir::json {

namespace {

Type float_type(const Numbers& numbers) {
  const Type plain = Kind::Float;
  if (numbers.padded_scales >> 2U != 0) return plain.having_lost(Lost::Identity);
  return numbers.padded_scales >> 1U != 0 ? plain.having_lost(Lost::Spelling) : plain;
}

}  // namespace

void Numbers::merge(const Numbers& other) {
  fractional |= other.fractional;
  beyond_int |= other.beyond_int;
  beyond_float |= other.beyond_float;
  non_finite |= other.non_finite;
  whole_digits = std::max(whole_digits, other.whole_digits);
  scale = std::max(scale, other.scale);
  scales |= other.scales;
  padded_scales |= other.padded_scales;
}

bool Numbers::may_merge() const {
  const int longest_padded = static_cast<int>(std::bit_width(padded_scales)) - 1;
  return type().lost() == Lost::Identity && longest_padded > std::countr_zero(scales);
}

Type Numbers::type() const {
  constexpr std::size_t usual_precision = 18;
  const std::size_t digits = whole_digits + scale;
  if (non_finite) return beyond_float ? Kind::Json : float_type(*this);
  if (!fractional && !beyond_int) return Kind::Int;
  if (fractional && !beyond_float) return float_type(*this);
  if (digits > max_precision) return beyond_float ? Kind::Json : float_type(*this);
  return Type::decimal(digits > usual_precision ? max_precision : usual_precision, static_cast<int>(scale));
}

std::size_t Shape::merge(const Shape& other) {
  std::size_t added = 0;
  for (std::size_t kind = 0; kind < kinds_of_value; ++kind) {
    const unsigned bit = 1U << kind;
    if ((other.seen & bit) == 0) continue;
    if ((seen & bit) == 0 || other.first_seen[kind] < first_seen[kind])
      first_seen[kind] = other.first_seen[kind];
  }
  seen |= other.seen;
  objects += other.objects;
  mentions += other.mentions;
  numbers.merge(other.numbers);
  if (other.element) {
    if (!element) element = std::make_unique<Shape>();
    added += element->merge(*other.element);
  }
  for (std::size_t i = 0; i < other.members.size(); ++i) {
    const Shape& theirs = other.members[i];
    std::size_t index = keys.find(other.keys[i]);
    if (index == JsonKeys::none) {
      index = keys.add(other.keys[i]);
      members.emplace_back().first = theirs.first;
      ++added;
    }
    members[index].first = std::min(members[index].first, theirs.first);
    added += members[index].merge(theirs);
  }
  return added;
}

Type Shape::type() const {
  switch (seen) {
    case 0:
      return Type::untyped();
    case Bools:
      return Kind::Bool;
    case Numerals:
      return numbers.type();
    case Strings:
      return Kind::Text;
    case Arrays:
      return Type::list(element->type());
    case Objects:
      if (auto all = fields(); !all.empty() && all.size() == members.size())
        return Type::structure(std::move(all));
      return Kind::Json;
    default:
      return Kind::Json;
  }
}

std::vector<Field> Shape::fields() const {
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return members[a].first < members[b].first; });
  std::vector<Field> fields;
  for (const std::size_t i : order) {
    if (keys[i].find('\0') == std::string::npos) fields.push_back({keys[i], members[i].type()});
  }
  return fields;
}

std::vector<std::string> Shape::keys_that_some_lack() const {
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const bool names_field = keys[i].find('\0') == std::string::npos;
    if (names_field && members[i].mentions < objects) lacking.push_back(keys[i]);
  }
  return lacking;
}

std::size_t Shape::key_count() const {
  std::size_t count = members.size() + (element ? element->key_count() : 0);
  for (const auto& member : members) count += member.key_count();
  return count;
}

}  // namespace weir::json
