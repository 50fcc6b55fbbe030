if(NOT TARGET weir::duckdb)
  return()
endif()

weir_bundled_plugin(duckdb LINK weir_chunks weir_convert weir_tables weir_text weir::duckdb)
