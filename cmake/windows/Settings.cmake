# What a build for Windows adds to ../Settings.cmake.
enable_language(RC)

add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN XML_STATIC)
add_link_options(-static)
set(ZLIB_USE_STATIC_LIBS ON)
set(Boost_USE_STATIC_LIBS ON)
set(Boost_NO_WARN_NEW_VERSIONS ON)
add_library(Boost::container INTERFACE IMPORTED)  # FindBoost has Boost.JSON link it, but its headers are enough.

# Every program gets the manifest. Its code page makes UTF-8 of the narrow strings that a plugin gives to fopen().
add_library(weir_manifest OBJECT ${CMAKE_CURRENT_LIST_DIR}/manifest.rc)
target_include_directories(weir_manifest PRIVATE ${CMAKE_CURRENT_LIST_DIR})
set_target_properties(weir_manifest PROPERTIES COMPILE_OPTIONS "")
link_libraries($<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:weir_manifest>>>)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  set(weir_wrapped _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
  add_library(weir_utf8_paths OBJECT ${CMAKE_CURRENT_LIST_DIR}/utf8_paths.cpp)
  target_compile_definitions(weir_utf8_paths PRIVATE WEIR_WRAPPER=__wrap_${weir_wrapped})
  add_link_options(LINKER:--wrap=${weir_wrapped})
  set(weir_is_linked $<IN_LIST:$<TARGET_PROPERTY:TYPE>,EXECUTABLE$<SEMICOLON>MODULE_LIBRARY$<SEMICOLON>SHARED_LIBRARY>)
  link_libraries($<BUILD_INTERFACE:$<${weir_is_linked}:$<TARGET_OBJECTS:weir_utf8_paths>>>)
endif()

if(WEIR_WINDOWS_PREFIX)
  file(GLOB weir_dlls ${WEIR_WINDOWS_PREFIX}/bin/*.dll)
  file(COPY ${weir_dlls} DESTINATION ${WEIR_BIN_DIR})
  install(FILES ${weir_dlls} TYPE BIN)
endif()
