if(WIN32)
  return()  # See docs/windows.md.
endif()

pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)

weir_bundled_plugin(postgres
  SOURCES address.cpp catalog.cpp client.cpp connection.cpp copy_rows.cpp decode.cpp destination.cpp exec.cpp
          fit.cpp literals.cpp loader.cpp plan_records.cpp session.cpp source.cpp statements.cpp target.cpp upsert.cpp
  LINK weir_tables weir_values PkgConfig::LIBPQ)
