if(WIN32)
  return()  # See docs/windows.md.
endif()
find_library(CCTZ_LIBRARY cctz REQUIRED)
weir_library(zones LINK weir_convert weir_text ${CCTZ_LIBRARY})
