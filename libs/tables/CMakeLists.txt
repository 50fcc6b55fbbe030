weir_library(tables SOURCES columns.cpp names.cpp table_options.cpp)
