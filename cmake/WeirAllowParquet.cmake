# weir_allow_parquet(PROGRAM)
# Lets a program load the Parquet and DuckDB plugins, by preferring the newer libraries that come with them. A
# DT_RPATH, unlike a DT_RUNPATH, also serves the libraries that the program's plugins load.
function(weir_allow_parquet program)
  get_property(runtime GLOBAL PROPERTY WEIR_RUNTIME_DIR)
  if(runtime)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    set_property(TARGET ${program} APPEND PROPERTY BUILD_RPATH ${runtime})
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH ${runtime})
  endif()
endfunction()
