#include <weir/error.hpp>

#include "files/slow_codecs.hpp"

namespace weir::core {
namespace {

Error lacking(const std::string& format) {
  return failure("weir for Windows has no " + format).with_hint("use .gz or .zst");
}

}  // namespace

std::unique_ptr<Codec> bzip2_decompressor() { throw lacking("bzip2"); }
std::unique_ptr<Codec> bzip2_compressor() { throw lacking("bzip2"); }
std::unique_ptr<Codec> xz_decompressor() { throw lacking("xz"); }
std::unique_ptr<Codec> xz_compressor() { throw lacking("xz"); }

}  // namespace weir::core
