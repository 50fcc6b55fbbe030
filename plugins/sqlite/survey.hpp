// Finding the type of a column from its values, since SQLite holds none to its declared type.
#pragma once

#include "sqlite/decoder.hpp"

namespace weir::sqlite {

class Survey {
 public:
  /// `declared` is the column's declared type, or empty.
  explicit Survey(std::string declared);

  /// Looks at the next values, of which the first is in record number `first`.
  void add(std::span<const Value> values, std::uint64_t first);

  /// The declared type if every value has borne it out, and else the plainest that holds them all.
  Reading reading() const;

  /// What the user should know of the column, if anything.
  std::optional<std::string> note(std::string_view name) const;

 private:
  bool has_only(std::initializer_list<Storage> storages) const;
  bool bears_out(const Type& type, std::span<const Value> values) const;

  std::string declared_;
  std::vector<Type> claims_;  // What the declaration suggests and no value has refuted, best first.
  std::array<std::uint64_t, 6> first_{};  // For each storage class: the first record that has it, or 0.
  bool integers_fit_floats_ = true;
};

}  // namespace weir::sqlite
