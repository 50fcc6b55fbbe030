if(WIN32)
  return()  # See docs/windows.md.
endif()

pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)

weir_bundled_plugin(postgres LINK weir_chunks weir_clocks weir_convert weir_hashing weir_json weir_notes weir_tables
                    weir_text PkgConfig::LIBPQ)
