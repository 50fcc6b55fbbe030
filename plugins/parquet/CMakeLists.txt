if(NOT TARGET weir::parquet)
  return()
endif()

weir_bundled_plugin(parquet LINK weir_blocks weir_bytes weir_chunks weir_convert weir_inference weir_json weir_notes weir_text weir::parquet)
