// From the profiles of a source's columns to their types, with notes and pins.
//
// A source keeps a TextProfile for each column and worker, adds each cell once Spelling::clean() has seen it,
// merges the workers' profiles, and calls choose_types(). The readers that it gets do the rest.
#pragma once

#include <weir/source.hpp>

#include "inference/text_profile.hpp"
#include "inference/text_reader.hpp"

namespace weir {

struct ProfiledColumn {
  std::string name;
  const TextProfile* profile;
};

/// A column's type, and how to read it.
class TypedColumn {
 public:
  explicit TypedColumn(std::array<TextReader, 2> readers) : readers_(std::move(readers)) {}

  const Type& type() const { return readers_[0].type(); }
  const TextReader& reader(Origin origin = {}) const { return readers_[origin.comma_delimited ? 1 : 0]; }

 private:
  std::array<TextReader, 2> readers_;
};

/// Gives a result for each of `columns`. Notes those that stay text although they look typed, and pins the
/// spellings that were found. Only if the profiles saw the `whole` input is a column of nulls untyped.
std::vector<TypedColumn> choose_types(std::span<const ProfiledColumn> columns, const SourceSetup& setup,
                                      bool whole);

}  // namespace weir
