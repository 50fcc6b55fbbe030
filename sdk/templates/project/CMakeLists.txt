cmake_minimum_required(VERSION 3.20)
project(@name@ LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
  string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")  # As for weir's own plugins.
endif()

find_package(weir REQUIRED)

weir_add_plugin(@name@_plugin plugin.cpp)
set_target_properties(@name@_plugin PROPERTIES OUTPUT_NAME @name@)
if(NOT MSVC)
  target_compile_options(@name@_plugin PRIVATE -Wall -Woverloaded-virtual)  # These find a member that is never called.
endif()
install(TARGETS @name@_plugin LIBRARY DESTINATION lib/weir/plugins)

enable_testing()
weir_add_plugin_test(@name@_plugin test.cpp)
target_compile_options(@name@_plugin_test PRIVATE -O0)  # It takes longer to optimise than to run.

weir_use_compiled_sdk(@name@_plugin @name@_plugin_test)  # Optional: it only saves time.
