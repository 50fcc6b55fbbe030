if(WIN32)
  return()  # See docs/windows.md.
endif()

find_package(CURL 7.85 REQUIRED)
weir_bundled_plugin(http SOURCES client.cpp destination.cpp endpoint.cpp LINK weir_values CURL::libcurl)
