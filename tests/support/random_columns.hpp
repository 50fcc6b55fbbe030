// Seeded columns of any type, and their values spelt out for comparing.
#pragma once

#include <random>
#include <weir/fields.hpp>

namespace weir::test {

class RandomColumns {
 public:
  explicit RandomColumns(unsigned seed) : random_(seed) {}

  Type type(int depth = 0) {
    const auto kind = static_cast<Kind>(random_() % (depth < 3 ? 14 : 10));
    if (kind == Kind::Decimal) return Type::decimal(30, static_cast<int>(random_() % 5));
    if (kind < Kind::List) return kind;
    if (random_() % 2 == 0) return Type::list(type(depth + 1));
    return Type::structure({{"a", type(depth + 1)}, {"odd \"name\"", type(depth + 1)}});
  }

  Column column(const Type& type, std::size_t rows) {
    Builder builder(type);
    nulls_in_ten_ = random_() % 3 * 4;
    for (std::size_t row = 0; row < rows; ++row) append(builder);
    return builder.finish();
  }

  void append(Builder& builder) {
    if (random_() % 10 < nulls_in_ten_) return builder.append_null();
    switch (builder.type().kind()) {
      case Kind::Bool:
        return builder.append<Bool>(random_() % 2 == 0);
      case Kind::Float:
        return builder.append<Float>(static_cast<double>(random_()) / 64);
      case Kind::Decimal:
        return builder.append<Decimal>(Int128{random_()} << 64U);
      case Kind::Date:
        return builder.append<Date>(static_cast<std::int32_t>(random_() % 30'000));
      case Kind::Text:
      case Kind::Binary:
      case Kind::Json:
        return builder.append<Text>(std::string(random_() % 90, static_cast<char>('1' + random_() % 9)));
      case Kind::List:
        for (auto count = random_() % 4; count > 0; --count) append(builder.elements());
        return builder.end_list();
      case Kind::Struct:
        for (std::size_t i = 0; i < builder.type().fields().size(); ++i) append(builder.child(i));
        return builder.end_struct();
      default:
        return builder.append<Int>(static_cast<std::int64_t>(random_()));
    }
  }

 private:
  std::mt19937 random_;
  std::size_t nulls_in_ten_ = 2;
};

inline std::string spelt(Cell cell) {
  if (cell.is_null()) return "null";
  const Column& column = cell.column();
  if (cell.type().has_bytes()) return "'" + std::string(column.get<Text>(cell.row())) + "'";
  if (column.kind() == Kind::Bool) return column.get<Bool>(cell.row()) ? "true" : "false";
  if (column.kind() == Kind::Date) return std::to_string(column.get<Date>(cell.row()));
  if (column.kind() == Kind::Decimal)
    return std::to_string(static_cast<std::int64_t>(column.get<Decimal>(cell.row()) >> 64U));
  if (!cell.type().is_nested()) return std::to_string(column.get<Int>(cell.row()));
  std::string out = "(";
  for (std::size_t i = 0; i < cell.size(); ++i) out += spelt(cell[i]) + " ";
  return out + ")";
}

inline std::vector<std::string> spelt(const Column& column) {
  std::vector<std::string> rows;
  rows.reserve(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) rows.push_back(spelt(Cell(column, row)));
  return rows;
}

}  // namespace weir::test
