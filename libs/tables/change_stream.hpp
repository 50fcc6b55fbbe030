// The five columns by which a stream's rows are changes to a table.
#pragma once

#include <weir/column.hpp>
#include <weir/facts.hpp>

namespace weir::tables {

inline constexpr const char* op_column = "_op";
inline constexpr const char* old_key_column = "_old_key";
inline constexpr const char* unchanged_column = "_unchanged";
inline constexpr std::array<const char*, 5> change_columns{op_column, "_lsn", "_at", old_key_column,
                                                           unchanged_column};

enum class Op : std::uint8_t { Read, Insert, Update, Delete, Truncate };
inline constexpr std::array<std::string_view, 5> op_names{"read", "insert", "update", "delete", "truncate"};

inline std::string_view name_of(Op op) { return op_names[static_cast<std::size_t>(op)]; }
/// Nothing for a null, or any other text.
std::optional<Op> op_at(const Column& ops, std::size_t row);
/// A bool column.
Column is_op(const Column& ops, Op op);

bool is_change_column(std::string_view name);

/// Where those that the mode `changes` needs are in a stream.
struct ChangeColumns {
  /// Throws a mistake where one is missing, or of another type.
  static ChangeColumns in(const Schema& input);

  std::size_t op;
  std::size_t old_key;
  std::size_t unchanged;
};

/// What the source called a column, which is how `_old_key` and `_unchanged` name it.
const std::string& first_name_of(const std::string& column, const TableFacts& facts);

}  // namespace weir::tables
