file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/plugin\\.cpp$")
weir_bundled_plugin(csv SOURCES ${sources} LINK weir_blocks weir_inference weir_vectors)
