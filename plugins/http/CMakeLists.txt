if(NOT TARGET weir_http)
  return()
endif()
weir_bundled_plugin(http LINK weir_blocks weir_exact weir_hashing weir_http weir_json weir_records)
