weir_library(tables SOURCES codes.cpp columns.cpp names.cpp table_options.cpp LINK weir_values)
