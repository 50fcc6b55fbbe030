# weir_add_plugin(NAME source...)
# Builds the plugin NAME.so or NAME.dll, which exports nothing but its entry point.
function(weir_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE weir::sdk)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
  if(UNIX AND NOT APPLE)
    # Hidden visibility alone still exports some of the standard library's symbols.
    target_link_options(${name} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  elseif(MINGW)
    # So that the one file is enough, with no DLL of the compiler's beside it.
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()

# weir_add_plugin_test(PLUGIN source...)
# Builds the program PLUGIN_test and gives it to CTest. In it, WEIR_PLUGIN_FILE is the plugin's path.
function(weir_add_plugin_test plugin)
  add_executable(${plugin}_test ${ARGN})
  add_dependencies(${plugin}_test ${plugin})
  target_link_libraries(${plugin}_test PRIVATE weir::sdk ${CMAKE_DL_LIBS} $<$<BOOL:${MINGW}>:-static>)
  target_compile_definitions(${plugin}_test PRIVATE WEIR_PLUGIN_FILE="$<TARGET_FILE:${plugin}>")
  # With the SDK alone, the test kit can't lend what <weir/values.hpp> and a TextSource need.
  target_link_libraries(${plugin}_test PRIVATE $<TARGET_NAME_IF_EXISTS:weir::core>)
  target_compile_definitions(${plugin}_test PRIVATE $<$<TARGET_EXISTS:weir::core>:WEIR_TEST_HAS_CORE>)
  add_test(NAME ${plugin} COMMAND ${plugin}_test)
endfunction()

# weir_use_compiled_sdk(TARGET...)
# Halves the time to compile each target, by linking the SDK's larger functions as weir's own build compiled them. It
# does nothing unless your compiler is that build's.
function(weir_use_compiled_sdk)
  if(NOT TARGET weir::sdk_compiled)
    return()
  endif()
  get_target_property(theirs weir::sdk_compiled WEIR_COMPILER)
  set(ours "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}")
  if(NOT ours STREQUAL theirs)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE weir::sdk_compiled)
    target_link_options(${target} PRIVATE LINKER:--gc-sections)
  endforeach()
endfunction()
