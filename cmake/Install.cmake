# The installed tree, which docs/install.md lists. Its parts find each other by relative paths, so it may be moved,
# and its folders are therefore not for GNUInstallDirs to choose. Its components are `weir`, `parquet` and `duckdb`.
include(CMakePackageConfigHelpers)

# Installs files, and puts them at the same place in the build tree, which can then stand in for an installed one.
function(weir_install_files folder)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${folder}/${name} COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${folder})
endfunction()

# The program and its plugins.
install(TARGETS weir EXPORT weir RUNTIME DESTINATION bin)
install(TARGETS weir-probe weir-verify RUNTIME DESTINATION lib/weir)
get_property(weir_plugins GLOBAL PROPERTY WEIR_BUNDLED_PLUGINS)
list(REMOVE_ITEM weir_plugins weir_parquet_plugin weir_s3_plugin weir_duckdb_plugin)
install(TARGETS ${weir_plugins} LIBRARY DESTINATION lib/weir/plugins)

# The SDK and the library to embed.
install(TARGETS weir_sdk EXPORT weir INCLUDES DESTINATION include)
install(DIRECTORY sdk/include/ DESTINATION include)
configure_file(cmake/package/weir.pc.in package/weir.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/weir.pc DESTINATION lib/pkgconfig)
if(TARGET weir_core_shared)
  install(TARGETS weir_core_shared EXPORT weir LIBRARY DESTINATION lib)
  install(DIRECTORY core/include/ DESTINATION include)
  configure_file(cmake/package/weir-core.pc.in package/weir-core.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/weir-core.pc DESTINATION lib/pkgconfig)
endif()

# For weir_use_compiled_sdk(). What has a sanitizer in it can't be linked into a stranger's plugin.
if(WEIR_PRECOMPILE AND NOT WEIR_SANITIZE)
  set_target_properties(weir_sdk_compiled PROPERTIES
    EXPORT_NAME sdk_compiled OUTPUT_NAME weir_sdk ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir
    WEIR_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}"
    EXPORT_PROPERTIES WEIR_COMPILER EXCLUDE_FROM_ALL OFF)
  install(TARGETS weir_sdk_compiled EXPORT weir ARCHIVE DESTINATION lib/weir)
endif()

write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/weirConfigVersion.cmake COMPATIBILITY SameMajorVersion)
weir_install_files(lib/cmake/weir cmake/package/weirConfig.cmake ${PROJECT_BINARY_DIR}/package/weirConfigVersion.cmake
                   cmake/WeirAllowParquet.cmake sdk/cmake/WeirAddPlugin.cmake sdk/cmake/exports.map)
install(EXPORT weir NAMESPACE weir:: FILE weirTargets.cmake DESTINATION lib/cmake/weir)
export(EXPORT weir NAMESPACE weir:: FILE ${PROJECT_BINARY_DIR}/lib/cmake/weir/weirTargets.cmake)

foreach(folder project source transform destination action file_system)
  file(GLOB weir_templates CONFIGURE_DEPENDS sdk/templates/${folder}/*)
  weir_install_files(share/weir/templates/${folder} ${weir_templates})
endforeach()

# The manual, with the examples where its links expect them.
install(DIRECTORY docs examples DESTINATION share/doc/weir)
install(DIRECTORY sdk/examples DESTINATION share/doc/weir/sdk)
install(FILES README.md DESTINATION share/doc/weir OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man DESTINATION share OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/bash-completion DESTINATION share OPTIONAL)

# Has a component's plugins take with them what `library` needs of a conda prefix. RUNTIME starts with the folder
# that weir_add_runtime() was given.
function(weir_bundle component prefix library)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "PLUGINS;RUNTIME")
  list(GET arg_RUNTIME 0 runtime)
  list(JOIN arg_RUNTIME " " runtime_words)
  set_property(TARGET weir APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/weir/${runtime})
  set_property(TARGET weir-probe weir-verify APPEND PROPERTY INSTALL_RPATH $ORIGIN/${runtime})
  set_target_properties(${arg_PLUGINS} PROPERTIES INSTALL_RPATH $ORIGIN/../${component})
  # Or CMake would keep room for those with an empty entry, which has libraries sought in the current directory.
  set_target_properties(weir weir-probe weir-verify ${arg_PLUGINS} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  file(CREATE_LINK ${prefix}/lib ${PROJECT_BINARY_DIR}/lib/weir/${component} SYMBOLIC)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  install(CODE "execute_process(COMMAND \"${Python3_EXECUTABLE}\" \"${PROJECT_SOURCE_DIR}/cmake/package/bundle_conda.py\"
                                        \"${prefix}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\"
                                        ${component} ${library} ${runtime_words}
                                COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT ${component})
endfunction()

if(WEIR_ARROW_PREFIX OR WEIR_DUCKDB_PREFIX)
  set_target_properties(weir weir-probe weir-verify PROPERTIES INSTALL_RPATH "")
endif()
if(WEIR_ARROW_PREFIX)
  weir_bundle(parquet ${WEIR_ARROW_PREFIX} libparquet.so
              PLUGINS weir_parquet_plugin weir_s3_plugin RUNTIME runtime ${WEIR_PARQUET_RUNTIME})
  install(TARGETS weir_s3_plugin LIBRARY DESTINATION lib/weir/plugins COMPONENT parquet)
endif()
if(WEIR_DUCKDB_PREFIX)
  weir_bundle(duckdb ${WEIR_DUCKDB_PREFIX} libduckdb.so
              PLUGINS weir_duckdb_plugin RUNTIME duckdb-runtime ${WEIR_DUCKDB_RUNTIME})
endif()
foreach(component parquet duckdb)
  if(TARGET weir_${component}_plugin)
    install(TARGETS weir_${component}_plugin LIBRARY DESTINATION lib/weir/plugins COMPONENT ${component})
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(cmake/Package.cmake)
endif()
