cmake_minimum_required(VERSION 3.20)
project(@name@ LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(weir REQUIRED)

weir_add_plugin(@name@_plugin plugin.cpp)
set_target_properties(@name@_plugin PROPERTIES OUTPUT_NAME @name@)
install(TARGETS @name@_plugin LIBRARY DESTINATION lib/weir/plugins)

enable_testing()
weir_add_plugin_test(@name@_plugin test.cpp)
