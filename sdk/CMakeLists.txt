add_library(weir_sdk INTERFACE)
add_library(weir::sdk ALIAS weir_sdk)
target_include_directories(weir_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(weir_sdk INTERFACE cxx_std_20)

include(cmake/WeirAddPlugin.cmake)

weir_add_plugin(words examples/words/words.cpp)
set_target_properties(words PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples)
