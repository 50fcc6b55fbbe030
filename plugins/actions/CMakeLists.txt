weir_bundled_plugin(actions SOURCES process.cpp)
