weir_bundled_plugin(
  json
  SOURCES columns.cpp destinations.cpp document_layout.cpp file_source.cpp line_layout.cpp pointer.cpp
          record_finder.cpp record_reader.cpp rows_source.cpp shape.cpp structure.cpp survey.cpp
  LINK weir_inference weir_blocks weir_values weir_vectors)
