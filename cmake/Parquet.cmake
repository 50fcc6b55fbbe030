# Finds Apache Arrow's libparquet: in a conda prefix of its own, or else in the ordinary way. It defines
#
#   weir::parquet                the target to link, if it was found
#   weir::aws_s3                 the same for AWS's SDK, which libarrow brings
#   WEIR_PYARROW_PYTHON          a Python that has pyarrow, if there is one
#   weir_allow_parquet(TARGET)   for each program that may load the plugin

set(WEIR_ARROW_PREFIX "" CACHE PATH "A conda prefix with libparquet; by default weir/deps/arrow in the user's cache")
if(NOT WEIR_ARROW_PREFIX)
  weir_default_prefix(WEIR_ARROW_PREFIX arrow lib/libparquet.so)
endif()

if(WEIR_ARROW_PREFIX)
  if(NOT EXISTS ${WEIR_ARROW_PREFIX}/lib/libparquet.so)
    message(FATAL_ERROR "WEIR_ARROW_PREFIX is ${WEIR_ARROW_PREFIX}, which has no lib/libparquet.so")
  endif()
  weir_link_into(${PROJECT_BINARY_DIR}/deps/include ${WEIR_ARROW_PREFIX}/include arrow aws parquet smithy)

  set(WEIR_PARQUET_RUNTIME libstdc++.so.6 libgcc_s.so.1 libssl.so.3 libcrypto.so.3)
  weir_add_runtime(runtime ${WEIR_ARROW_PREFIX} ${WEIR_PARQUET_RUNTIME})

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
