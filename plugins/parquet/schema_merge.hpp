// One schema for files whose writers have changed their minds.
#pragma once

#include "inference/type_options.hpp"

namespace weir::pq {

class SchemaMerge {
 public:
  /// A file's columns, as a struct.
  struct File {
    std::string path;
    Type type;
    Type valued;  // See InputParquet::valued_schema().
  };

  void add(File next);

  /// Names are one in any letter case, unless some file has both. Each column has its declared type, or else
  /// one that holds those of all files as far as any can. Throws where there is none.
  Schema merged(const TypeOptions& types) const;

 private:
  std::vector<File> files_;  // Without those that are like the one before.
};

/// The type in which to take a file's `own` column from Arrow, so that convert() can make `merged` of it.
Type type_to_read(const Type& own, const Type& valued, const Type& merged);

}  // namespace weir::pq
