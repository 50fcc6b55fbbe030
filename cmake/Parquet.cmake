# Finds Apache Arrow's libparquet: in a conda prefix of its own, or else in the ordinary way. It defines
#
#   weir::parquet                the target to link, if it was found
#   weir::aws_s3                 the same for AWS's SDK, which libarrow brings
#   WEIR_PYARROW_PYTHON          a Python that has pyarrow, if there is one
#   weir_allow_parquet(TARGET)   for each program that may load the plugin
#
# The prefix is never put on a search path, since its copies of zlib, SQLite and more would hide the system's.

function(weir_default_arrow_prefix result)
  set(cache "$ENV{XDG_CACHE_HOME}")
  if(NOT cache)
    set(cache "$ENV{HOME}/.cache")
  endif()
  if(NOT CMAKE_CROSSCOMPILING AND EXISTS ${cache}/weir/deps/arrow/lib/libparquet.so)
    set(${result} ${cache}/weir/deps/arrow PARENT_SCOPE)
  endif()
endfunction()

function(weir_link_into folder)
  file(REMOVE_RECURSE ${folder})
  file(MAKE_DIRECTORY ${folder})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${WEIR_ARROW_PREFIX}/${path} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

set(WEIR_ARROW_PREFIX "" CACHE PATH "A conda prefix with libparquet; by default weir/deps/arrow in the user's cache")
if(NOT WEIR_ARROW_PREFIX)
  weir_default_arrow_prefix(WEIR_ARROW_PREFIX)
endif()

if(WEIR_ARROW_PREFIX)
  if(NOT EXISTS ${WEIR_ARROW_PREFIX}/lib/libparquet.so)
    message(FATAL_ERROR "WEIR_ARROW_PREFIX is ${WEIR_ARROW_PREFIX}, which has no lib/libparquet.so")
  endif()
  weir_link_into(${PROJECT_BINARY_DIR}/deps/include include/arrow include/aws include/parquet include/smithy)

  # A process holds one copy of each library, whichever came first, and the prefix's libparquet needs newer
  # versions of these four than the system may have. They are backward compatible, so a host prefers them.
  set(WEIR_PARQUET_RUNTIME libstdc++.so.6 libgcc_s.so.1 libssl.so.3 libcrypto.so.3)
  list(TRANSFORM WEIR_PARQUET_RUNTIME PREPEND lib/ OUTPUT_VARIABLE weir_runtime_files)
  weir_link_into(${PROJECT_BINARY_DIR}/lib/weir/runtime ${weir_runtime_files})
  set_property(GLOBAL PROPERTY WEIR_RUNTIME_DIR ${PROJECT_BINARY_DIR}/lib/weir/runtime)

  add_library(weir::parquet INTERFACE IMPORTED)
  target_include_directories(weir::parquet INTERFACE ${PROJECT_BINARY_DIR}/deps/include)
  target_link_libraries(weir::parquet INTERFACE ${WEIR_ARROW_PREFIX}/lib/libparquet.so
                                                ${WEIR_ARROW_PREFIX}/lib/libarrow.so)
  add_library(weir::aws_s3 INTERFACE IMPORTED)
  target_include_directories(weir::aws_s3 INTERFACE ${PROJECT_BINARY_DIR}/deps/include)
  target_link_libraries(weir::aws_s3 INTERFACE ${WEIR_ARROW_PREFIX}/lib/libaws-cpp-sdk-s3.so
                        ${WEIR_ARROW_PREFIX}/lib/libaws-cpp-sdk-core.so ${WEIR_ARROW_PREFIX}/lib/libaws-crt-cpp.so)
  if(EXISTS ${WEIR_ARROW_PREFIX}/bin/python)
    set(weir_python ${WEIR_ARROW_PREFIX}/bin/python)
  endif()
else()
  find_package(Parquet 23 CONFIG QUIET)
  if(Parquet_FOUND)
    add_library(weir::parquet INTERFACE IMPORTED)
    target_link_libraries(weir::parquet INTERFACE Parquet::parquet_shared)
  else()
    message(STATUS "Left out, for want of Apache Arrow's libparquet: the parquet and s3 plugins and their tests")
  endif()
endif()

if(WEIR_TESTS)
  find_program(weir_python python3 NO_CACHE)
  execute_process(COMMAND ${weir_python} -c "import importlib.util as u; exit(not u.find_spec('pyarrow'))"
                  RESULT_VARIABLE weir_lacks_pyarrow OUTPUT_QUIET ERROR_QUIET)
  if(weir_lacks_pyarrow)
    message(STATUS "Left out, for want of pyarrow: the tests that it judges")
  else()
    set(WEIR_PYARROW_PYTHON ${weir_python})
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/WeirAllowParquet.cmake)
