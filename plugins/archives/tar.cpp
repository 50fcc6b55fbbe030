#include "archives/tar.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "zip/expansion.hpp"

namespace weir::archives {
namespace {

constexpr std::size_t tar_block = 512;

Error damaged_tar(const std::string& why) {
  return failure("this is not a tar file, or it is damaged or truncated: " + why).with_hint("get it again");
}

/// The headers of a tar file, on libarchive. The files' bytes are passed over.
class TarHeaders {
 public:
  explicit TarHeaders(const Seekable& input) : input_(input) {
    if (!reader_) throw std::bad_alloc();
    archive_read_support_format_tar(reader_.get());
    check(archive_read_open2(reader_.get(), this, nullptr, read_block, skip, nullptr));
  }
  TarHeaders(const TarHeaders&) = delete;
  TarHeaders& operator=(const TarHeaders&) = delete;

  /// Null at the end. It lasts until the next call.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(reader_.get(), &entry);
    check(result);
    if (result != ARCHIVE_EOF) return entry;
    // libarchive takes a file that is cut off between two members for a whole one.
    if (!has_seen_end_mark_) throw damaged_tar("it has no end mark");
    return nullptr;
  }

  /// Where the bytes of the last entry start.
  std::uint64_t place() const { return archive_filter_bytes(reader_.get(), 0); }

 private:
  void check(int result) {
    if (thrown_) std::rethrow_exception(thrown_);
    // A warning is about a name in another encoding, whose bytes then stand as they are.
    if (result >= ARCHIVE_WARN && result != ARCHIVE_RETRY) return;
    const char* why = archive_error_string(reader_.get());
    throw damaged_tar(why ? why : "a header is invalid");
  }

  static la_ssize_t read_block(archive* /*reader*/, void* self, const void** bytes) {
    auto& me = *static_cast<TarHeaders*>(self);
    const std::size_t count = std::min<std::uint64_t>(tar_block, me.input_.length - me.position_);
    try {
      if (count > 0) me.input_.file.read_at(me.position_, me.block_.data(), count);
    } catch (...) {
      me.thrown_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    if (count > 0) me.has_seen_end_mark_ = me.block_ == std::array<char, tar_block>{};
    me.position_ += count;
    *bytes = me.block_.data();
    return static_cast<la_ssize_t>(count);
  }

  static la_int64_t skip(archive* /*reader*/, void* self, la_int64_t wanted) {
    auto& me = *static_cast<TarHeaders*>(self);
    const std::uint64_t count = std::min<std::uint64_t>(wanted, me.input_.length - me.position_);
    me.position_ += count;
    return static_cast<la_int64_t>(count);
  }

  const Seekable& input_;
  std::uint64_t position_ = 0;
  std::array<char, tar_block> block_{};
  bool has_seen_end_mark_ = false;
  std::exception_ptr thrown_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

std::string obstacle_in(archive_entry* entry) {
  if (archive_entry_hardlink(entry) || archive_entry_symlink(entry))
    return "it is a link, and an archive's links are not followed";
  if (archive_entry_filetype(entry) != AE_IFREG) return "it is no regular file";
  return archive_entry_sparse_count(entry) > 0 ? "it is stored as a sparse file, which weir can't read" : "";
}

}  // namespace

Description TarFileSystem::describe() {
  return with_options(
      Description(
          "tar",
          "Reads the files inside a tar file, compressed or not, at paths such as logs.tar.gz/*.jsonl.")
          .extensions({".tar", ".tgz"}),
      "logs.tar");
}

Tree TarFileSystem::index() {
  Tree tree;
  TarHeaders headers(input());
  std::uint64_t count = 0;
  while (archive_entry* header = headers.next()) {
    ++count;
    zip::check_member_count(count);
    const char* name = archive_entry_pathname(header);
    if (!name) throw damaged_tar("a file in it has no name");
    if (archive_entry_filetype(header) == AE_IFDIR) continue;
    const std::int64_t seconds =
        std::clamp<std::int64_t>(archive_entry_mtime(header), 0, INT32_MAX * std::int64_t{4});
    const StoredEntry entry{.length = archive_entry_size(header), .modified = seconds * 1'000'000};
    // A later file of one name is an update, as `tar -r` adds.
    tree.add(name, {entry, headers.place(), obstacle_in(header)}, /*later_wins=*/true);
  }
  return tree;
}

void TarFileSystem::copy(const Tree::Leaf& leaf, const ReadRequest& request, const ByteOutput& out) {
  const std::uint64_t wanted = request.count.value();
  Buffer block(std::min<std::uint64_t>(block_bytes, wanted));
  for (std::uint64_t done = 0; done < wanted; done += block.size()) {
    block.resize(std::min<std::uint64_t>(block.size(), wanted - done));
    input().file.read_at(leaf.place + request.offset + done, block.data(), block.size());
    out.write(block.view());
  }
}

}  // namespace weir::archives
