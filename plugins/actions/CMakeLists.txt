weir_bundled_plugin(actions SOURCES process_posix.cpp process_windows.cpp LINK weir_native)
