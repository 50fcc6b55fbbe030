// The columns of several files, matched by name.
#pragma once

#include <unordered_map>
#include <weir/options.hpp>

namespace weir::csv {

/// Names match exactly, or in another letter case where only one does.
class ColumnSet {
 public:
  static constexpr std::size_t absent = SIZE_MAX;

  const TextList& names() const { return names_; }

  /// The column of each of a file's distinct `names`, or `absent`.
  std::vector<std::size_t> find(const TextList& names) const;
  /// The same, with a new column for each that is absent.
  std::vector<std::size_t> add(const TextList& names);

 private:
  TextList names_;
  std::unordered_map<std::string, std::size_t> exact_;
  std::unordered_map<std::string, std::size_t> folded_;  // `absent` where several fold alike.
};

}  // namespace weir::csv
