# How everything in this tree is compiled, and where it is put.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The standard library's headers and the SDK's cost more than most files of ours, so the files of a target are compiled
# as one unit. No two of them may therefore give one name to different things, even in an unnamed namespace.
option(WEIR_UNITY "Compile the files of each target as one unit" ON)
set(CMAKE_UNITY_BUILD ${WEIR_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The build tree is laid out as an installed one is, so the program finds its plugins in both.
set(WEIR_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(WEIR_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/weir/plugins)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME weir)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers $<$<BOOL:${WEIR_WERROR}>:-Werror>
                    -ffunction-sections -fdata-sections)
# GCC 12 reports overlaps and overruns in std::string and std::vector that are not there (its bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
# GCC takes the files of a unit for headers, which must not use a type from an unnamed namespace.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
# These passes take GCC a while, and gain nothing that the benchmark shows.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-ipa-icf;-fno-schedule-insns2;-fno-devirtualize-speculatively>")
# The bundled plugins are held to their types by the tests, and their loops are too hot for a check of each value.
add_compile_definitions(WEIR_UNCHECKED)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(WEIR_SANITIZE)
  add_compile_options(-fsanitize=${WEIR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEIR_SANITIZE})
  add_compile_definitions(XXH_NO_INLINE_HINTS=1)  # At -Og, GCC refuses the inlining that xxHash insists on.
endif()

if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/windows/Settings.cmake)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS json program_options)
