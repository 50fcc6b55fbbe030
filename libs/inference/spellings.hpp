// The options `null`, `trim`, `decimal`, `thousands` and `date_format`. All but `trim` may be given by
// column.
#pragma once

#include <map>

#include <weir/typing_options.hpp>
#include "inference/spelling.hpp"

namespace weir {

/// What it gives lives as long as it does.
class Spellings {
 public:
  /// Gives the one name by which a column is known here, where the user may call it by several.
  using Rename = std::string (*)(std::string_view column);

  /// Throws a mistake, so it serves as a check too.
  explicit Spellings(const Options& options, Rename rename = nullptr);

  /// The spelling of each of a table's `columns`.
  std::vector<const Spelling*> match(const TextList& columns) const;
  /// The same where the other columns are not known yet.
  const Spelling& of(std::string_view column) const;

  /// Throws a mistake if an option names a column that is none of `columns`, or one in two ways.
  void check_names(const TextList& columns) const;

  /// Whether any column has a null marker.
  bool has_markers() const;

 private:
  struct Own {
    Spelling spelling;
    const char* option;  // The first that names the column.
  };

  template <class T, class Set>
  void read_common(const Options& options, const char* option, Set set);
  template <class T, class Set>
  void read_own(const Options& options, const char* option, Set set);
  std::string renamed(std::string_view column) const;
  Schema as_fields(const TextList& columns) const;

  Rename rename_;
  Spelling common_;
  std::map<std::string, Own> own_;
};

}  // namespace weir
