// Encodings that a document declares and expat doesn't know.
#pragma once

#include <expat.h>

namespace weir::xml {

/// An XML_UnknownEncodingHandler that asks iconv.
int describe_encoding(void* unused, const char* name, XML_Encoding* description) noexcept;

}  // namespace weir::xml
