find_package(Boost 1.81 REQUIRED COMPONENTS unit_test_framework)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Tests take longer to optimise than to run.
add_compile_options(-O0)
set(CMAKE_UNITY_BUILD OFF)

# One folder below the top, as the program is, so that a test that links the host finds the plugins.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(weir_test_support STATIC support/main.cpp support/scratch.cpp)
target_include_directories(weir_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_test_support PUBLIC weir::sdk fmt::fmt Boost::unit_test_framework)
target_compile_definitions(weir_test_support PUBLIC BOOST_TEST_DYN_LINK WEIR_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                                    WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

weir_add_precompiled(weir_test_headers ${WEIR_COMMON_HEADERS} <fstream> <random> <boost/test/unit_test.hpp>)
target_compile_definitions(weir_test_headers PRIVATE
                           $<TARGET_PROPERTY:Boost::unit_test_framework,INTERFACE_COMPILE_DEFINITIONS> BOOST_TEST_DYN_LINK)

# The tests keep their own cache of plugin descriptions, and see none of the user's plugins.
set(WEIR_TEST_ENVIRONMENT
    WEIR=${WEIR_BIN_DIR}/weir XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-home
    XDG_DATA_HOME=${PROJECT_BINARY_DIR}/test-home PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support
    DUCKDB=${WEIR_DUCKDB_CLI} PYTHONDONTWRITEBYTECODE=1
    TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/tsan.supp')

set(WEIR_TEST_SECONDS 900)
if(WEIR_SANITIZE)
  set(WEIR_TEST_SECONDS 3600)
endif()

# weir_test(NAME SOURCES file... [LINK target...]): the Boost.Test program NAME_test.
function(weir_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE weir_test_support ${arg_LINK})
  weir_use_precompiled(${name}_test weir_test_headers)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEIR_TEST_ENVIRONMENT}" TIMEOUT ${WEIR_TEST_SECONDS})
endfunction()

# weir_python_test(NAME FILE [PYTHON interpreter]): a unittest file, for what needs a server or another
# implementation as its judge.
function(weir_python_test name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PYTHON" "")
  if(NOT arg_PYTHON)
    set(arg_PYTHON ${Python3_EXECUTABLE})
  endif()
  add_test(NAME ${name} COMMAND ${arg_PYTHON} -m unittest ${file} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEIR_TEST_ENVIRONMENT}" TIMEOUT ${WEIR_TEST_SECONDS})
endfunction()

# weir_fuzzer(NAME [LINK target...]): fuzz/NAME_fuzzer.cpp. The preset `fuzz` links it with libFuzzer; any other
# only compiles it, so that it can't rot.
add_custom_target(fuzzers)
function(weir_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  set(source ${PROJECT_SOURCE_DIR}/tests/fuzz/${name}_fuzzer.cpp)
  if(WEIR_SANITIZE MATCHES fuzzer)
    add_executable(${name}_fuzzer ${source})
    target_compile_options(${name}_fuzzer PRIVATE -O1)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
    add_dependencies(fuzzers ${name}_fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${source})
  endif()
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_fuzzer PRIVATE ${arg_LINK})
endfunction()

weir_add_folders(* libs/* plugins/*)
