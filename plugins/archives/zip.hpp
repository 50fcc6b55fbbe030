// The file system `zip`.
#pragma once

#include "archives/archive.hpp"
#include "zip/archive.hpp"

namespace weir::archives {

class ZipFileSystem final : public ArchiveFileSystem {
 public:
  static Description describe();
  ZipFileSystem(const Options& options, Services services) : ArchiveFileSystem(options, services) {}

 private:
  Tree index() override;
  void copy(const Tree::Leaf& leaf, const ReadRequest& request, const ByteOutput& out) override;

  std::optional<zip::Archive> archive_;
};

}  // namespace weir::archives
