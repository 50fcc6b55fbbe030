# This folder stands alone: another project may add it, and needs nothing but a compiler.
add_library(weir_sdk INTERFACE)
add_library(weir::sdk ALIAS weir_sdk)
target_include_directories(weir_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(weir_sdk INTERFACE cxx_std_20)
set_target_properties(weir_sdk PROPERTIES EXPORT_NAME sdk)

include(cmake/WeirAddPlugin.cmake)
