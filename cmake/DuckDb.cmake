# Finds libduckdb: in a conda prefix of its own, or else in the ordinary way. It defines
#
#   weir::duckdb      the target to link, if it was found
#   WEIR_DUCKDB_CLI   DuckDB's own program, which judges the tests, if there is one

set(WEIR_DUCKDB_PREFIX "" CACHE PATH "A conda prefix with libduckdb; by default weir/deps/duckdb in the user's cache")
if(NOT WEIR_DUCKDB_PREFIX)
  weir_default_prefix(WEIR_DUCKDB_PREFIX duckdb lib/libduckdb.so)
endif()

if(WEIR_DUCKDB_PREFIX)
  find_library(weir_duckdb duckdb PATHS ${WEIR_DUCKDB_PREFIX}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
  # As for Parquet, a host prefers these to the system's. Either plugin may be installed without the other.
  set(WEIR_DUCKDB_RUNTIME libstdc++.so.6 libgcc_s.so.1)
  weir_add_runtime(duckdb-runtime ${WEIR_DUCKDB_PREFIX} ${WEIR_DUCKDB_RUNTIME})
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  find_library(weir_duckdb duckdb NO_CACHE)
endif()

if(weir_duckdb)
  add_library(weir::duckdb INTERFACE IMPORTED)
  target_link_libraries(weir::duckdb INTERFACE ${weir_duckdb})
  find_program(WEIR_DUCKDB_CLI duckdb HINTS ${WEIR_DUCKDB_PREFIX}/bin NO_CACHE)
else()
  message(STATUS "Left out, for want of libduckdb: the duckdb plugin and its tests")
endif()
