pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
weir_library(expressions SOURCES ${sources} LINK weir_values PkgConfig::RE2 PkgConfig::UTF8PROC)
