if(WIN32)
  return()  # See docs/windows.md.
endif()
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)
weir_library(zip LINK PkgConfig::libzip PkgConfig::isal)
