# Libraries that Debian lacks come from conda prefixes. A prefix is never put on a search path, since its copies of
# zlib, SQLite and more would hide the system's.

# The prefix that ./dev installs under `name`, if it has that file.
function(weir_default_prefix result name file)
  set(cache "$ENV{XDG_CACHE_HOME}")
  if(NOT cache)
    set(cache "$ENV{HOME}/.cache")
  endif()
  if(NOT CMAKE_CROSSCOMPILING AND EXISTS ${cache}/weir/deps/${name}/${file})
    set(${result} ${cache}/weir/deps/${name} PARENT_SCOPE)
  endif()
endfunction()

# Makes `folder` hold a link to each of the paths below `source`.
function(weir_link_into folder source)
  file(REMOVE_RECURSE ${folder})
  file(MAKE_DIRECTORY ${folder})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${source}/${path} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

# A process holds one copy of each library, whichever came first, and a prefix's libraries need newer versions of
# some than the system may have. Those are backward compatible, so a host prefers them. They go in lib/weir/FOLDER.
function(weir_add_runtime folder prefix)
  weir_link_into(${PROJECT_BINARY_DIR}/lib/weir/${folder} ${prefix}/lib ${ARGN})
  set_property(GLOBAL APPEND PROPERTY WEIR_RUNTIME_DIR ${PROJECT_BINARY_DIR}/lib/weir/${folder})
endfunction()
