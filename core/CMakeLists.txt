find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
weir_for_this_system(sources)
add_library(weir_core STATIC ${sources})
add_library(weir::core ALIAS weir_core)
target_include_directories(weir_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                     PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_core PUBLIC weir::sdk Threads::Threads
                                PRIVATE weir_native weir_values Boost::json ZLIB::ZLIB PkgConfig::zstd Iconv::Iconv
                                        ${CMAKE_DL_LIBS})
set_source_files_properties(loading/library.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_DLL_USE_STD_FS)
set_source_files_properties(loading/catalog.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEIR_OWN_FOLDER=\"${PROJECT_BINARY_DIR}/lib/weir\";WEIR_PROBE_NAME=\"weir-probe${CMAKE_EXECUTABLE_SUFFIX}\"")

# For the program and the tests, which see more than the public headers.
add_library(weir_core_inside INTERFACE)
target_include_directories(weir_core_inside INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_core_inside INTERFACE weir::core weir_values)

add_executable(weir-probe loading/probe_main.cpp)
target_link_libraries(weir-probe PRIVATE weir_core_inside)
set_target_properties(weir-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)
if(COMMAND weir_allow_parquet)
  weir_allow_parquet(weir-probe)
endif()
