// The file system `tar`.
#pragma once

#include "archives/archive.hpp"

namespace weir::archives {

class TarFileSystem final : public ArchiveFileSystem {
 public:
  static Description describe();
  TarFileSystem(const Options& options, Services services) : ArchiveFileSystem(options, services) {}

 private:
  Tree index() override;
  void copy(const Tree::Leaf& leaf, const ReadRequest& request, const ByteOutput& out) override;
};

}  // namespace weir::archives
