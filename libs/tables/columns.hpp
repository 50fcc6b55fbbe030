// Which column of a table each column of a stream goes to.
#pragma once

#include <weir/type.hpp>

#include "tables/table_options.hpp"

namespace weir::tables {

/// Where each column of `key` is in the stream. Throws a mistake for one that is unknown or named twice.
/// A stream with no columns, as from an empty file, has no key.
std::vector<std::size_t> key_columns(const TableOptions& options, const Schema& stream);

/// For each column of the stream, its index in `existing`, the names of a table's columns: the one spelt
/// exactly so, or else the only one spelt so in another letter case that no other column has claimed. It is
/// nothing for a column that the caller must add; unless `new_columns` allows that, this throws a failure.
std::vector<std::optional<std::size_t>> match_columns(const TableOptions& options, const Schema& stream,
                                                      std::span<const std::string> existing);

/// Throws a failure if a table can't be this wide in `product`, which allows `most`.
void check_width(std::size_t columns, std::string_view product, std::size_t most);

/// Throws a mistake for two names that are one to `product`, which ignores letter case.
void check_names_differ(const Schema& schema, std::string_view product);

/// `name` with its ASCII letters in lower case.
std::string fold_case(std::string_view name);

}  // namespace weir::tables
