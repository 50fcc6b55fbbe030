if(WIN32)
  return()  # Only the plugins of database servers use it.
endif()


weir_library(clocks LINK weir_tables weir_zones)
