weir_bundled_plugin(files SOURCES file_list.cpp read_file.cpp LINK weir_values)
