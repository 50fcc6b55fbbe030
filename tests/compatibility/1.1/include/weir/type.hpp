// Types, fields and schemas.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <weir/error.hpp>

namespace weir {

enum class Kind : std::uint8_t {
  Bool,
  Int,
  Float,
  Decimal,
  Text,
  Binary,
  Date,
  Timestamp,
  TimestampTz,
  Json,
  List,
  Struct
};

inline constexpr std::array<std::string_view, 12> kind_names = {"bool",        "int",    "float", "decimal",
                                                                "text",        "binary", "date",  "timestamp",
                                                                "timestamptz", "json",   "list",  "struct"};

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

inline constexpr int max_precision = 38;

/// Names a scalar type and the C++ type of its values, for typed access: `column.get<weir::Int>(row)`.
template <Kind K, class V>
struct Scalar {
  static constexpr Kind kind = K;
  using Value = V;
};
using Bool = Scalar<Kind::Bool, bool>;
using Int = Scalar<Kind::Int, std::int64_t>;
using Float = Scalar<Kind::Float, double>;
using Decimal = Scalar<Kind::Decimal, Int128>;  // The digits without the point: 19.99 at scale 2 is 1999.
using Text = Scalar<Kind::Text, std::string_view>;
using Binary = Scalar<Kind::Binary, std::string_view>;
using Date = Scalar<Kind::Date, std::int32_t>;                // Days since 1970.
using Timestamp = Scalar<Kind::Timestamp, std::int64_t>;      // Microseconds since 1970.
using TimestampTz = Scalar<Kind::TimestampTz, std::int64_t>;  // Microseconds since 1970, UTC.
using Json = Scalar<Kind::Json, std::string_view>;

/// What a column of numbers lost when its type was inferred from text. The worse comes later.
enum class Lost : std::uint8_t {
  Nothing,
  Spelling,  // 2.0 became 2, which no other value of the column was spelt as.
  Identity,  // 2.10 became 2.1, which may be another code.
};

struct Field;

/// A column's type. It is cheap to copy.
class Type {
 public:
  /// Any kind but a decimal, a list or a struct.
  Type(Kind kind = Kind::Text) : kind_(kind) {}  // NOLINT(google-explicit-constructor)

  static Type decimal(int precision, int scale);
  static Type list(Type element);
  static Type structure(std::vector<Field> fields);
  /// Text in which only nulls were seen. It converts to anything.
  static Type untyped();
  /// The same, for what may be a struct that is null in every row, once it has been flattened.
  static Type flattened_nulls(std::string separator);
  /// Text that spells the values of a store's own type, such as `uuid`, exactly.
  static Type native(std::string name);
  /// The same type, of a column that has `lost` something. Whoever needs it as it was written must refuse.
  Type having_lost(Lost lost) const;
  /// Reads what to_string() writes. Throws a mistake.
  static Type parse(std::string_view text);

  Kind kind() const { return kind_; }
  int precision() const { return precision_; }
  int scale() const { return scale_; }
  bool is_untyped() const { return untyped_; }
  Lost lost() const { return lost_; }
  bool is_nested() const { return kind_ == Kind::List || kind_ == Kind::Struct; }
  bool has_bytes() const { return kind_ == Kind::Text || kind_ == Kind::Binary || kind_ == Kind::Json; }
  std::string_view native_name() const;
  /// What flattened_nulls() was given.
  std::optional<std::string_view> flattened_by() const;
  /// A struct's fields, or a list's one.
  std::span<const Field> fields() const;
  const Type& element() const;

  std::string to_string() const;

  /// Whether the two are laid out and spelt alike: is_untyped(), native_name() and lost() don't count.
  bool operator==(const Type& other) const;

 private:
  struct Details;
  Kind kind_;
  std::uint8_t precision_ = 0;
  std::uint8_t scale_ = 0;
  bool untyped_ = false;
  Lost lost_ = Lost::Nothing;
  std::shared_ptr<const Details> details_;
};

struct Field {
  std::string name;
  Type type;
  bool operator==(const Field&) const = default;
};

/// The columns of a stream.
using Schema = std::vector<Field>;

WEIR_APART std::vector<std::string> names_of(std::span<const Field> fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const auto& field : fields) names.push_back(field.name);
  return names;
}

/// The field named exactly so, or else the only one named so in another letter case.
WEIR_APART std::optional<std::size_t> find_field(std::span<const Field> fields, std::string_view name) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name) return i;
  }
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!equal_ignoring_case(fields[i].name, name)) continue;
    if (found) return std::nullopt;
    found = i;
  }
  return found;
}

/// As find_field(), but throws a mistake that names the nearest column.
WEIR_APART std::size_t field_index(std::span<const Field> fields, std::string_view name) {
  if (const auto index = find_field(fields, name)) return *index;
  throw mistake("there is no column " + quote(name)).with_hint(suggest(name, names_of(fields)));
}

struct Type::Details {
  std::vector<Field> fields;
  std::string native_name;
  std::optional<std::string> separator = std::nullopt;
};

WEIR_APART Type Type::decimal(int precision, int scale) {
  if (precision < 1 || precision > max_precision || scale < 0 || scale > precision) {
    throw mistake("decimal(" + std::to_string(precision) + "," + std::to_string(scale) + ") is not a type")
        .with_hint("a decimal has 1 to 38 digits, and no more than that after the point");
  }
  Type type(Kind::Decimal);
  type.precision_ = static_cast<std::uint8_t>(precision);
  type.scale_ = static_cast<std::uint8_t>(scale);
  return type;
}

WEIR_APART Type Type::structure(std::vector<Field> fields) {
  Type type(Kind::Struct);
  type.details_ = std::make_shared<const Details>(Details{std::move(fields), {}});
  return type;
}

WEIR_APART Type Type::list(Type element) {
  Type type = structure({{"item", std::move(element)}});
  type.kind_ = Kind::List;
  return type;
}

inline Type Type::untyped() {
  Type type;
  type.untyped_ = true;
  return type;
}

WEIR_APART Type Type::flattened_nulls(std::string separator) {
  Type type = untyped();
  type.details_ = std::make_shared<const Details>(Details{{}, {}, std::move(separator)});
  return type;
}

WEIR_APART std::optional<std::string_view> Type::flattened_by() const {
  if (!details_ || !details_->separator) return std::nullopt;
  return *details_->separator;
}

inline Type Type::having_lost(Lost lost) const {
  Type type = *this;
  type.lost_ = lost;
  return type;
}

WEIR_APART Type Type::native(std::string name) {
  Type type;
  type.details_ = std::make_shared<const Details>(Details{{}, std::move(name)});
  return type;
}

inline std::string_view Type::native_name() const {
  return details_ ? details_->native_name : std::string_view();
}
inline std::span<const Field> Type::fields() const {
  return details_ ? details_->fields : std::span<const Field>();
}
inline const Type& Type::element() const { return details_->fields.front().type; }

inline bool Type::operator==(const Type& other) const {
  const auto mine = fields();
  const auto theirs = other.fields();
  return kind_ == other.kind_ && precision_ == other.precision_ && scale_ == other.scale_ &&
         (details_ == other.details_ || std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end()));
}

}  // namespace weir

#include <weir/detail/type_text.hpp>
