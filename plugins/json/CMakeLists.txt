find_package(hwy REQUIRED)
weir_bundled_plugin(
  json
  SOURCES columns.cpp destinations.cpp document_layout.cpp file_source.cpp line_layout.cpp pointer.cpp
          record_finder.cpp record_reader.cpp rows_source.cpp shape.cpp structure.cpp survey.cpp
          ${PROJECT_SOURCE_DIR}/libs/inference/type_options.cpp
  LINK weir_blocks weir_values hwy::hwy)
