find_package(ZLIB REQUIRED GLOBAL)
if(NOT WIN32)
  # Only their headers are used: see files/slow_codecs.hpp.
  find_package(BZip2 REQUIRED)
  find_package(LibLZMA REQUIRED)
  pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
endif()
find_package(Iconv REQUIRED GLOBAL)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

weir_find_sources(sources)
list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
add_library(weir_core STATIC ${sources})
target_include_directories(weir_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                     PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_core PUBLIC weir::sdk Threads::Threads
                                PRIVATE weir_bytes weir_chunks weir_convert weir_hashing weir_inference weir_lending
                                        weir_naming weir_native weir_text Boost::json ZLIB::ZLIB PkgConfig::isal
                                        PkgConfig::zstd
                                        Iconv::Iconv $<TARGET_NAME_IF_EXISTS:PkgConfig::yaml> ${CMAKE_DL_LIBS})
# Inference would bring in libhwy, which is slow to load: see libs/vectors/dispatch.cpp.
if(TARGET weir_quick_dispatch)
  target_link_libraries(weir_core PRIVATE $<TARGET_OBJECTS:weir_quick_dispatch>)
  add_dependencies(weir_core weir_quick_dispatch)
endif()
target_compile_definitions(weir_core PRIVATE WEIR_PROBE_NAME="weir-probe${CMAKE_EXECUTABLE_SUFFIX}")

# Three units: what rows pass through, what every run starts with, and the other commands, which are cold.
set(rows "/core/((committing|files|messages|platform|running)/|api/job\\.|planning/merge\\.)")
set(staged_rows "/core/sharding/(appends|event_bytes|frame_file|replay|shard_writer|stager)\\.")
set(commands "/core/(api|inspecting|sharding)/")
foreach(source IN LISTS sources)
  if(source MATCHES "${rows}|${staged_rows}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP rows)
  elseif(source MATCHES "${commands}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP commands)
  else()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP start)
  endif()
endforeach()
set_target_properties(weir_core PROPERTIES UNITY_BUILD_MODE GROUP)
weir_compile_cold(weir_core MATCHING "${commands}" EXCEPT "${rows}|${staged_rows}")

# To be linked ahead of any cold code; see weir_compile_cold().
set(WEIR_HOT_HOST $<TARGET_OBJECTS:weir_core> $<TARGET_OBJECTS:weir_convert> $<TARGET_OBJECTS:weir_json>
                  $<TARGET_OBJECTS:weir_text>)
set(WEIR_HOT_HOST ${WEIR_HOT_HOST} PARENT_SCOPE)

# weir::core, the library to embed. Being shared, it finds the plugins beside itself, and asks its users for no
# other library.
if(WIN32)
  add_library(weir::core ALIAS weir_core)
else()
  add_library(weir_core_shared SHARED ${WEIR_HOT_HOST}
                                      $<$<TARGET_EXISTS:weir_core_cold>:$<TARGET_OBJECTS:weir_core_cold>>)
  add_library(weir::core ALIAS weir_core_shared)
  add_dependencies(weir_core_shared weir-probe)
  add_dependencies(product weir_core_shared)
  target_include_directories(weir_core_shared INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(weir_core_shared PUBLIC weir::sdk PRIVATE weir_core)
  target_link_options(weir_core_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # Its promise is source compatibility, so each release has a name of its own.
  set_target_properties(weir_core_shared PROPERTIES OUTPUT_NAME weir EXPORT_NAME core SOVERSION ${PROJECT_VERSION}
                                                    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

# For the helper programs and the tests, which see more than the public headers.
add_library(weir_core_inside INTERFACE)
target_include_directories(weir_core_inside INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_core_inside INTERFACE weir_core weir_json weir_lending weir_text)

add_executable(weir-probe loading/probe_main.cpp)
target_link_libraries(weir-probe PRIVATE weir_core_inside)
weir_compile_cold(weir-probe)
set_target_properties(weir-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)
if(COMMAND weir_allow_parquet)
  weir_allow_parquet(weir-probe)
endif()
