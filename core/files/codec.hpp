// Streams of bytes turned into other bytes: compression both ways, and encodings.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace weir::core {

class Codec {
 public:
  virtual ~Codec() = default;

  /// Takes what it can from the front of `in`, and moves the front of `out` past what it makes. `last` says
  /// that nothing follows `in`. Gives true once all has been taken and made. Bad input is thrown as a
  /// failure, after `out` has been moved.
  virtual bool convert(std::string_view& in, std::span<char>& out, bool last) = 0;
};

/// By the path's extension, .gz, .zst, .bz2 or .xz in any letter case; null for any other. A .tgz is read
/// too.
std::unique_ptr<Codec> decompressor_for(std::string_view path);
std::unique_ptr<Codec> compressor_for(std::string_view path);
std::string_view without_compression_extension(std::string_view path);
inline bool is_compressed(std::string_view path) { return without_compression_extension(path) != path; }
/// Throws a mistake if the path's extension is that of an archive or a compression that weir doesn't write.
void refuse_unwritable_compression(std::string_view path);

/// In any letter case.
bool has_extension(std::string_view path, std::string_view extension);

}  // namespace weir::core
