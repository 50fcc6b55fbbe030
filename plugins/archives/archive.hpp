// What the file systems `zip` and `tar` share.
#pragma once

#include <mutex>
#include <weir/description.hpp>

#include "archives/tree.hpp"
#include "blocks/seekable.hpp"

namespace weir::archives {

/// It reads the archive's index at the first call. Calls take turns, and the file is open only during one, as
/// a job may have thousands of archives.
class ArchiveFileSystem : public FileSystem {
 public:
  std::optional<StoredEntry> stat(const std::string& path) final;
  std::vector<StoredEntry> list(const std::string& folder) final;
  void read(const ReadRequest& request, const ByteOutput& out) final;

 protected:
  static constexpr std::size_t block_bytes = std::size_t{256} << 10;

  static Description with_options(Description description, const std::string& example);
  ArchiveFileSystem(const Options& options, Services services);

  virtual Tree index() = 0;
  virtual void copy(const Tree::Leaf& leaf, const ReadRequest& request, const ByteOutput& out) = 0;

  /// The archive, decompressed if its name says so.
  const Seekable& input();

 private:
  const Tree& tree();
  void close();

  Services services_;
  std::string path_;
  std::uint64_t length_;
  std::mutex mutex_;
  std::optional<Seekable> input_;
  bool is_copy_ = false;
  std::optional<Tree> tree_;
};

}  // namespace weir::archives
