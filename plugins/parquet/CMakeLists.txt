if(NOT TARGET weir::parquet)
  return()
endif()

weir_bundled_plugin(parquet
  SOURCES destination.cpp file_writer.cpp from_arrow.cpp input.cpp native_types.cpp page_pool.cpp
          row_group.cpp source.cpp streams.cpp to_arrow.cpp
  LINK weir_values weir::parquet)
