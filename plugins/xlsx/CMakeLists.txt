if(NOT TARGET weir_zip)
  return()
endif()
weir_bundled_plugin(xlsx LINK weir_blocks weir_chunks weir_convert weir_inference weir_notes weir_text weir_zip
                              PkgConfig::libarchive)
