# What `cpack` makes of each component of the installed tree: a .deb and a tarball.
set(WEIR_MAINTAINER "The weir maintainers" CACHE STRING "The Maintainer field of the .deb files: NAME <ADDRESS>")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT ${WEIR_MAINTAINER})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)

# All the tarballs unpack into one folder.
set(weir_release ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_FILE_NAME weir-${weir_release})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package/ByGenerator.cmake)
set(CPACK_ARCHIVE_WEIR_FILE_NAME weir-${weir_release})
set(CPACK_ARCHIVE_PARQUET_FILE_NAME weir-parquet-${weir_release})
set(CPACK_ARCHIVE_DUCKDB_FILE_NAME weir-duckdb-${weir_release})

# dpkg-shlibdeps works out the dependencies from the binaries.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)

set(CPACK_DEBIAN_WEIR_PACKAGE_NAME weir)
set(CPACK_DEBIAN_WEIR_PACKAGE_DEPENDS "libbz2-1.0, liblzma5")  # Loaded at their first use.
set(CPACK_DEBIAN_WEIR_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_WEIR_PACKAGE_SUGGESTS "weir-parquet, weir-duckdb, python3-distributed, g++, cmake")
set(CPACK_DEBIAN_WEIR_DESCRIPTION "Streams rows between CSV, JSON, XML, Excel, SQLite, PostgreSQL, MySQL and HTTP. This
package has the program, its plugins, the SDK to write more, and the library to embed.")

set(CPACK_DEBIAN_PARQUET_PACKAGE_NAME weir-parquet)
set(CPACK_DEBIAN_PARQUET_PACKAGE_DEPENDS "weir (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PARQUET_DESCRIPTION "The plugins for Parquet, Arrow and S3, with the libraries that they need.")

set(CPACK_DEBIAN_DUCKDB_PACKAGE_NAME weir-duckdb)
set(CPACK_DEBIAN_DUCKDB_PACKAGE_DEPENDS "weir (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DUCKDB_DESCRIPTION "The plugin for DuckDB's files and its SQL, with the libraries that it needs.")

include(CPack)
