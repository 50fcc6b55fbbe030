if(WIN32)
  return()  # See docs/windows.md.
endif()
find_package(CURL 7.85 REQUIRED GLOBAL)
weir_library(http LINK weir_native weir_retries CURL::libcurl)
