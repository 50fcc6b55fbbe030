weir_library(
  inference
  SOURCES date_format.cpp number_marks.cpp shape.cpp spelling.cpp text_profile.cpp text_reader.cpp
          type_options.cpp typing.cpp verdict.cpp
  LINK weir_values)
