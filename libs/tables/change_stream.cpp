#include "tables/change_stream.hpp"

#include <fmt/core.h>

#include <weir/builder.hpp>

namespace weir::tables {
namespace {

std::size_t change_column(const Schema& input, const char* name, Kind kind) {
  const auto found = std::ranges::find(input, name, &Field::name);
  if (found == input.end()) {
    throw mistake(fmt::format("the mode \"changes\" needs the column {}", quote(name)))
        .in_option("mode")
        .with_hint("the source \"postgres_changes\" gives it, and the steps between must keep it");
  }
  const Type& type = found->type;
  const bool is_list_of_others = type.kind() == Kind::List && type.element().kind() != Kind::Text;
  if ((type.kind() != kind && !type.is_untyped()) || is_list_of_others)
    throw mistake(fmt::format("the mode \"changes\" can't use {} as {}", type.to_string(), quote(name)));
  return static_cast<std::size_t>(found - input.begin());
}

}  // namespace

std::optional<Op> op_at(const Column& ops, std::size_t row) {
  if (ops.is_null(row)) return std::nullopt;
  const auto* found = std::ranges::find(op_names, ops.get<Text>(row));
  return found == op_names.end() ? std::nullopt : std::optional(static_cast<Op>(found - op_names.begin()));
}

Column is_op(const Column& ops, Op op) {
  Builder marks(Kind::Bool);
  for (std::size_t row = 0; row < ops.size(); ++row) marks.append<Bool>(op_at(ops, row) == op);
  return marks.finish();
}

bool is_change_column(std::string_view name) {
  return std::ranges::find(change_columns, name) != change_columns.end();
}

ChangeColumns ChangeColumns::in(const Schema& input) {
  return {change_column(input, op_column, Kind::Text), change_column(input, old_key_column, Kind::Struct),
          change_column(input, unchanged_column, Kind::List)};
}

const std::string& first_name_of(const std::string& column, const TableFacts& facts) {
  const auto known = std::ranges::find(facts.columns, column, &ColumnFacts::name);
  return known == facts.columns.end() || known->first_name.empty() ? column : known->first_name;
}

}  // namespace weir::tables
