find_package(hwy REQUIRED)
weir_bundled_plugin(
  csv
  SOURCES appending.cpp columns.cpp destination.cpp dialect.cpp encoder.cpp framer.cpp kernels.cpp messages.cpp
          opening.cpp parser.cpp
          preamble.cpp record.cpp rows.cpp source.cpp tokenizer.cpp
  LINK weir_blocks weir_inference hwy::hwy)
