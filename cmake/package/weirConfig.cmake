# find_package(weir) gives these, and looks for no other package.
#
#   weir::sdk                        the headers that a plugin is written with
#   weir::core                       the library that runs jobs in your own program
#   weir::weir                       the program
#   weir_add_plugin(NAME source...)
#   weir_add_plugin_test(PLUGIN source...)
#   weir_use_compiled_sdk(TARGET...)
#   weir_allow_parquet(PROGRAM)
include(${CMAKE_CURRENT_LIST_DIR}/weirTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WeirAddPlugin.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WeirAllowParquet.cmake)

get_filename_component(weir_RUNTIME_DIR ${CMAKE_CURRENT_LIST_DIR}/../../weir/runtime ABSOLUTE)
set_property(GLOBAL PROPERTY WEIR_RUNTIME_DIR ${weir_RUNTIME_DIR})
get_filename_component(weir_duckdb_runtime ${weir_RUNTIME_DIR}/../duckdb-runtime ABSOLUTE)
set_property(GLOBAL APPEND PROPERTY WEIR_RUNTIME_DIR ${weir_duckdb_runtime})
