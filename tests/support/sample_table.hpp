// Four rows with a column of each type, to evaluate expressions over.
#pragma once

#include "expressions/expression.hpp"
#include "support/json_columns.hpp"

namespace weir::test {

struct SampleTable {
  SampleTable() {
    add("n", "int", "[0, 2, null, -9223372036854775808]");
    add("price", "decimal(18,2)", "[19.99, 0.10, null, -2.50]");
    add("x", "float", R"([0.1, 2.5, null, "NaN"])");
    add("ok", "bool", "[true, false, null, true]");
    add("name", "text", R"(["Åsa", "12", null, ""])");
    add("day", "date", R"(["2024-01-31", "2025-03-04", null, "1969-12-31"])");
    add("at", "timestamp",
        R"(["2024-01-31 00:00:00", "2025-03-04 12:34:56.5", null, "1969-12-31 23:59:59"])");
    add("tags", "list<text>", R"([["a", "b"], [], null, [null]])");
    add("customer", "struct<id: int, country: text>", R"([{"id": 1, "country": "SE"}, {}, null, {"id": 4}])");
    add("items", "list<struct<sku: text, n: int>>",
        R"([[{"sku": "a", "n": 2}, {"n": 3}], [null], null, []])");
    add("extra", "json", R"([{"a": {"b": [1, "two"]}}, [7], null, "text"])");
    add("odd.name", "int", "[1, 2, 3, 4]");
    schema.push_back({"blank", Type::untyped()});
    chunk.columns.push_back(Column::nulls(Type::untyped(), chunk.rows));
  }

  void add(std::string name, std::string_view type, std::string_view json_array) {
    schema.push_back({std::move(name), Type::parse(type)});
    chunk.columns.push_back(column_of(schema.back().type, json_array));
    chunk.rows = chunk.columns.back().size();
  }

  expressions::Expression bind(std::string text) const {
    constexpr std::int64_t now = 1'741'091'696'000'000;  // 2025-03-04T12:34:56Z.
    return {std::move(text), {schema, Options(weir_value{}), now}};
  }

  Schema schema;
  Chunk chunk;
};

/// Each row's value as JSON, or BAD for a bad row.
inline std::vector<std::string> outcomes(expressions::Expression& expression, const Chunk& chunk) {
  std::vector<Refusal> bad;
  const Column values = expression.evaluate(chunk, expressions::Mask(chunk.rows, true), bad);
  if (values.type() != expression.type()) throw bug("the values are not of the expression's type");
  std::vector<std::string> texts(chunk.rows);
  for (std::size_t row = 0; row < chunk.rows; ++row) texts[row] = json_of(values, row);
  for (const auto& refusal : bad) texts[refusal.row] = "BAD";
  return texts;
}

}  // namespace weir::test
