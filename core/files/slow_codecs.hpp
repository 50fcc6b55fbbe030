// bzip2 and xz. Their libraries are loaded at the first use, since few jobs need them.
#pragma once

#include "files/codec.hpp"

namespace weir::core {

/// Each throws a failure where the system lacks the library.
std::unique_ptr<Codec> bzip2_decompressor();
std::unique_ptr<Codec> bzip2_compressor();
std::unique_ptr<Codec> xz_decompressor();
std::unique_ptr<Codec> xz_compressor();

}  // namespace weir::core
