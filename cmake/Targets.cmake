# The kinds of target in this tree.

# The program and its plugins, without tests and examples.
add_custom_target(product)

# Drops the other system's files from a list of sources: NAME_posix.cpp or NAME_windows.cpp.
function(weir_for_this_system list)
  if(WIN32)
    list(FILTER ${list} EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(FILTER ${list} EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  return(PROPAGATE ${list})
endfunction()

# Adds each folder that matches one of the patterns and has a CMakeLists.txt.
function(weir_add_folders)
  list(TRANSFORM ARGN APPEND /CMakeLists.txt)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${pattern})
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# weir_library(NAME SOURCES file... [LINK target...])
# The static library weir_NAME in libs/NAME. Its headers are included as "NAME/header.hpp".
function(weir_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  weir_for_this_system(arg_SOURCES)
  add_library(weir_${name} STATIC ${arg_SOURCES})
  target_include_directories(weir_${name} PUBLIC ${PROJECT_SOURCE_DIR}/libs)
  target_link_libraries(weir_${name} PUBLIC weir::sdk fmt::fmt ${arg_LINK})
endfunction()

# weir_bundled_plugin(NAME SOURCES file... [LINK target...])
# The plugin in plugins/NAME. Its WEIR_PLUGIN is in plugin.cpp; its other SOURCES make the static library
# weir_NAME_parts, which unit tests link. Its headers are included as "NAME/header.hpp".
function(weir_bundled_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  weir_for_this_system(arg_SOURCES)
  set(parts weir_${name}_parts)
  if(arg_SOURCES)
    add_library(${parts} STATIC ${arg_SOURCES})
    set(scope PUBLIC)
  else()
    add_library(${parts} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${parts} ${scope} ${PROJECT_SOURCE_DIR}/plugins)
  target_link_libraries(${parts} ${scope} weir::sdk fmt::fmt ${arg_LINK})

  weir_add_plugin(weir_${name}_plugin plugin.cpp)
  add_dependencies(product weir_${name}_plugin)
  target_link_libraries(weir_${name}_plugin PRIVATE ${parts})
  target_compile_definitions(weir_${name}_plugin PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
  set_target_properties(weir_${name}_plugin PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${WEIR_PLUGIN_DIR})
  set_property(GLOBAL APPEND PROPERTY WEIR_BUNDLED_PLUGINS weir_${name}_plugin)
endfunction()
