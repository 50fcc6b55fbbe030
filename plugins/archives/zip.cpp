#include "archives/zip.hpp"

#include <fmt/core.h>

#include "zip/member_reader.hpp"

namespace weir::archives {

Description ZipFileSystem::describe() {
  return with_options(
      Description("zip", "Reads the files inside a zip file, at paths such as exports.zip/2025/*.csv.")
          .extensions({".zip"}),
      "exports.zip");
}

Tree ZipFileSystem::index() {
  const auto read_at = [this](std::uint64_t offset, std::span<char> into) {
    input().file.read_at(offset, into.data(), into.size());
  };
  Tree tree;
  for (const zip::Member& member : archive_.emplace(read_at, input().length).members()) {
    const StoredEntry entry{.length = member.size,
                            .modified = member.modified * 1'000'000,
                            .version = fmt::format("{:08x}", member.checksum),
                            .has_ranges = false};
    const char* obstacle = member.is_link ? "it is a link, and an archive's links are not followed" : "";
    tree.add(member.name, {entry, member.index, obstacle}, /*later_wins=*/false);
  }
  return tree;
}

void ZipFileSystem::copy(const Tree::Leaf& leaf, const ReadRequest& /*request*/, const ByteOutput& out) {
  zip::Archive& archive = archive_.value();
  zip::MemberReader reader(archive, archive.members()[leaf.place]);
  Buffer block(block_bytes);
  while (const std::size_t count = reader.read({block.data(), block.size()}))
    out.write({block.data(), count});
}

}  // namespace weir::archives
