// The bytes of one file in a zip file.
#pragma once

#include <isa-l/igzip_lib.h>

#include "zip/archive.hpp"

namespace weir::zip {

class MemberReader {
 public:
  /// Both must outlive this.
  MemberReader(Archive& archive, const Member& member);

  /// Gives the count, which is 0 at the end. Throws if the size or the checksum is not the directory's.
  std::size_t read(std::span<char> into);

 private:
  std::size_t read_stored(std::span<char> into);
  std::size_t inflate(std::span<char> into);

  Archive& archive_;
  const Member& member_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_{nullptr, zip_fclose};
  /// For Deflate, which ISA-L undoes three times as fast as libzip's zlib.
  std::unique_ptr<inflate_state> inflating_;
  std::vector<char> deflated_;
  std::uint64_t given_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace weir::zip
