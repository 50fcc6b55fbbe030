pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
weir_library(expressions LINK weir_chunks weir_convert weir_exact weir_json weir_keys weir_text PkgConfig::RE2
                               PkgConfig::UTF8PROC)
if(NOT WIN32)
  # Nettle loads in a tenth of libcrypto's time, which every job with an expression would pay.
  pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle)
  target_link_libraries(weir_expressions PUBLIC weir_zones PkgConfig::NETTLE)
endif()
